"""The separate output store that Anthropic's protocol expects of a dream."""

from collections.abc import Mapping, Sequence

from memoryreview.dreams.models import Dream
from memoryreview.review.drafts import Kind
from memoryreview.review.models import Proposal
from memoryreview.review.plan import ideas_of
from memoryreview.stores.access import Access
from memoryreview.stores.copies import copy_store
from memoryreview.stores.models import Store, Version
from memoryreview.stores.writes import Dated, Write
from memoryreview.text.merge import merge


def output_store(access: Access, dream: Dream, heads: Mapping[str, Version], proposals: Sequence[Proposal]) -> Store:
    """The snapshot with every proposal applied. Conflicts are questions for a person, and are left out."""
    texts = {path: head.content for path, head in heads.items()}
    changed = merge(texts, (), ideas_of([proposal for proposal in proposals if proposal.kind != Kind.CONFLICT])).files
    untouched = heads.keys() - {file.path for file in changed}
    files = [
        *(
            Write(p, None, texts[p], written=Dated(heads[p].written_at, heads[p].written_exactly))
            for p in sorted(untouched)
        ),
        *(Write(file.new_path or file.path, None, file.after) for file in changed if file.after is not None),
    ]
    return copy_store(access, files, dream.actor_id)
