from memoryreview import db as database
from memoryreview.review.models import Proposal
from tests.support.cast import judge, put, suggest


def fields(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def test_a_prepared_query_is_built_once_for_each_reader_and_keeps_their_scope(owner, member):
    built = []

    @database.prepared
    def versions(access, paths, after, others):
        built.append(access.actor.name)
        found = access.versions().filter(path__in=paths).exclude(path__in=others).order_by("number")
        return found.filter(number__gt=after) if after else found

    def paths(*arguments):
        return [version.path for version in versions(*arguments)]

    everything = ["/a.md", "/team/%s.md", "/team/c.md"]
    put(owner, dict.fromkeys(everything, "text"))
    assert paths(owner, everything, 1, ["/team/c.md"]) == ["/team/%s.md"]
    assert paths(owner, everything[1:], 2, ["/x", "/y"]) == ["/team/c.md"]
    assert built == ["owner"]
    assert paths(owner, everything, 0, []) == everything
    assert paths(owner, [], 0, []) == []
    assert paths(member("auditor", "/team/"), everything, 0, []) == everything[1:]


def test_prepared_rows_are_the_querysets_own(owner, django_assert_num_queries):
    decided, _ = (suggest(owner, {path: "text"}) for path in ("/a.md", "/b.md"))
    judge(owner, "accept", decided)
    decision = fields(decided.decision)

    def proposals(store_ids):
        return Proposal.objects.filter(store__in=store_ids).select_related("decision").order_by("number")

    with django_assert_num_queries(1):
        first, second = found = database.prepared(proposals)([owner.store.id])
        assert (fields(first.decision), second.decision) == (decision, None)
    assert list(map(fields, found)) == list(map(fields, proposals([owner.store.id])))
