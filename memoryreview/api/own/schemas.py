"""The bodies of our API, for validation and for its OpenAPI description."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, SkipValidation

from memoryreview.review.checks import MAX_FILES, MAX_QUOTES
from memoryreview.review.drafts import Kind, Quote
from memoryreview.review.records import Speaker
from memoryreview.stores.writes import Write
from memoryreview.trust.standings import Standing

MAX_COMMIT_FILES = 1000


class Body(BaseModel):
    # A misspelt field must not pass for one that was left out.
    model_config = ConfigDict(extra="forbid")


class Change(Body):
    path: str = Field(examples=["/deploys.md"])
    base_sha256: str | None = Field(description="The hash of the text that you read. Null creates the file.")
    content: str | None = Field(description="The whole new text. Null deletes the file.")
    new_path: str | None = Field(None, description="Moves the file.")

    def write(self) -> Write:
        return Write(self.path, self.base_sha256 and self.base_sha256.lower(), self.content, self.new_path)


class NewCommit(Body):
    store_id: str
    changes: list[Change] = Field(min_length=1, max_length=MAX_COMMIT_FILES)
    session_id: str | None = Field(None, description="The session in which this was written.")
    or_propose: bool = Field(False, description="If you may only propose this, send it for review and answer 202.")
    from_folder: bool = Field(
        False, description="These were made in a synced folder: show them as changed outside review."
    )
    reason: str = Field("", description="For the reviewer, if it becomes a proposal.")


class Quotation(BaseModel):
    quote: str = Field(description="Word for word. The server looks for it, and says who spoke.")
    session_id: str | None = None
    path: str | None = Field(None, description="To quote a file instead of a session.")

    def as_quote(self) -> Quote:
        return Quote(self.quote, self.session_id, path=None if self.session_id else self.path)


class NewProposal(Body):
    store_id: str
    title: str
    reason: str
    changes: list[Change] = Field(min_length=1, max_length=MAX_FILES)
    kind: Kind = Kind.EDIT
    evidence: list[Quotation] | None = Field(None, max_length=MAX_QUOTES)
    relies_on: list[Quotation] | None = Field(
        None, max_length=MAX_QUOTES, description="Passages of files that must survive, such as the copy that is kept."
    )


class Message(BaseModel):
    role: Literal["user", "assistant", "tool", "system"] = Field(description="`user` is only what a person typed.")
    content: str | None
    timestamp: datetime | None = None
    name: str | None = None
    input: str | dict[str, Any] | None = None
    is_error: bool | None = None
    key: str | None = Field(
        None, description="Unique in the store, such as a UUID. A message with a known key is passed over."
    )


class NewMessages(BaseModel):
    # The reader of Session JSON checks these, so that a file and a request are held to the same rules.
    messages: Annotated[list[Message], SkipValidation, Field(json_schema_extra={"minItems": 1})]


class NewSession(NewMessages):
    store_id: str
    title: str | None = None
    external_id: str | None = Field(None, description="Sent again, it adds only the messages that are new.")


class SessionSummary(BaseModel):
    id: str
    title: str
    message_count: int


class Sessions(BaseModel):
    sessions: list[SessionSummary]
    next: str | None


class Session(BaseModel):
    id: str
    title: str
    messages: list[Message]


class Grant(BaseModel):
    prefix: str
    rights: list[str]


class Store(BaseModel):
    id: str
    name: str
    description: str
    archived: bool
    grants: list[Grant]


class Stores(BaseModel):
    stores: list[Store]


class Author(BaseModel):
    kind: str
    name: str


class Version(BaseModel):
    path: str | None
    sha256: str | None
    size: int
    version_id: str
    operation: str
    created_at: datetime
    written_at: datetime | None = Field(description="For an imported file this is earlier, or unknown.")
    author: Author
    redacted: bool
    content: str | None = None


class Passages(BaseModel):
    """Neighbouring passages that have one standing."""

    first_line: int
    last_line: int
    starts_with: str
    standing: Standing


class File(Version):
    standing: Standing = Field(description="That of its weakest passage.")
    passages: list[Passages] = Field([], description="Given only where they differ in standing.")


class Files(BaseModel):
    files: list[Version]
    next: str | None = Field(description="Send it as `after` to get the next page.")


class History(BaseModel):
    versions: list[Version]
    next: str | None


class Landing(BaseModel):
    id: str
    number: int
    title: str
    accepted_by: list[str]


class Stretch(BaseModel):
    line: int = Field(description="The number of its first line, counted from 1.")
    lines: list[str]
    version_id: str
    created_at: datetime
    author: Author
    session_id: str | None
    proposal: Landing | None = Field(description="Null for a direct write, and where you may not see the proposal.")


class Blame(BaseModel):
    path: str
    version_id: str
    stretches: list[Stretch] = Field(description="Neighbouring lines that came in together, from the top.")


class Hit(BaseModel):
    path: str
    snippet: str
    sha256: str
    standing: Standing = Field(description="That of the passage that matched.")
    passages: list[Passages] = Field([], description="Those in the snippet, given only where they differ in standing.")


class Hits(BaseModel):
    results: list[Hit]


class ChangedFile(BaseModel):
    path: str
    new_path: str | None = None
    before_sha256: str | None
    after_sha256: str | None


class Commit(BaseModel):
    id: str | None = Field(description="Null if nothing changed.")
    files: list[ChangedFile]


class ProposedChange(BaseModel):
    path: str
    new_path: str | None = None
    before: str | None
    after: str | None


class Evidence(Quotation):
    speaker: Speaker
    reported_by: str


class Proposal(BaseModel):
    id: str
    number: int
    store_id: str
    kind: Kind
    state: str
    state_reason: str
    comment: str = Field(description="The reviewer's, with the latest decision.")
    replaces: str | None = Field(description="The proposal that a reviewer edited into this one.")
    replaced_by: str | None
    title: str
    reason: str
    grade: str = Field(description="An independent grader's verdict, on what Claude proposed.")
    warnings: list[str]
    changes: list[ProposedChange]
    evidence: list[Evidence]


class Proposals(BaseModel):
    proposals: list[Proposal]
    next: str | None


class Fault(BaseModel):
    type: str
    message: str


class Error(BaseModel):
    type: Literal["error"]
    error: Fault
    request_id: str
