"""Arguments that several tools take."""

from typing import Annotated

from pydantic import AfterValidator, Field

from memoryreview.text.paths import as_path

Path = Annotated[str, AfterValidator(as_path), Field(description="A file's path in the store, such as /deploys.md.")]
Folder = Annotated[str, Field(description="Only files under this folder.")]
Hash = Annotated[
    str,
    AfterValidator(str.lower),
    Field(pattern="^[0-9a-fA-F]{64}$", description="The file's `sha256` when you last read or wrote it."),
]
Cursor = Annotated[str, Field(description="The `next` of the page before.")]
Limit = Annotated[int, Field(ge=1, le=100)]
Reason = Annotated[str, Field(description="Why. The reviewer reads this if the change goes to review.")]
SessionId = Annotated[str, Field(description="The id from report_session, to link the change to that conversation.")]
