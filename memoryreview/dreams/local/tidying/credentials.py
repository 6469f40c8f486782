"""Keys and passwords that were saved in a note."""

import re
from collections.abc import Iterator

from memoryreview.dreams.local.memory import Page
from memoryreview.dreams.local.tidying.rewriting import titled
from memoryreview.review.drafts import Draft, FileChange, Kind, Quote
from memoryreview.text.patch import Patch
from memoryreview.text.secrets import Secret, find_secrets, mask

_SHOWN = 5
_LEAD_LENGTH = 200


def credentials(page: Page) -> Iterator[Draft]:
    """One draft for the note, since taking out only some of its secrets helps nobody."""
    text = page.document.text
    if not (secrets := find_secrets(text)):
        return
    one = len(secrets) == 1
    what = f"the {secrets[0].kind.removesuffix(' in a URL')}" if one else f"{len(secrets)} secrets"
    yield Draft(
        Kind.SECRET,
        titled(f"Remove {what} saved in {{}}", page.path),
        f"Every agent and person who reads this note can use {'it' if one else 'them'}. "
        f"Rotate {'it' if one else 'them'}: earlier versions of the note hold {'it' if one else 'them'} "
        "until they are redacted.",
        (FileChange(page.path, Patch.between(text, mask(text))),),
        tuple(Quote(words, path=page.path) for words in _surroundings(text, secrets)[:_SHOWN]),
    )


def _surroundings(text: str, secrets: list[Secret]) -> list[str]:
    """The words that lead up to each secret, or failing that those after the last."""
    starts = [0, *(secret.end for secret in secrets)]
    leads = [
        text[start : secret.start].rstrip().rpartition("\n")[2] for start, secret in zip(starts, secrets, strict=False)
    ]
    after = text[secrets[-1].end :].lstrip().partition("\n")[0]
    for pieces in ([lead[-_LEAD_LENGTH:] for lead in leads], [after[:_LEAD_LENGTH]]):
        if worded := [piece.strip() for piece in pieces if re.search(r"\w\w", piece)]:
            return list(dict.fromkeys(worded))
    return []
