from memoryreview.review.checks import MAX_QUOTES
from memoryreview.sources.library import put_source
from memoryreview.stores.browse import read_file
from memoryreview.trust.picture import picture
from memoryreview.trust.rating import rate
from tests.support.cast import files, put
from tests.trust.notes import standings
from tests.wiki.documents import contract, landed

PAGE = "/wiki/lease.md"


def test_a_long_compiled_page_is_backed_throughout_each_quote_by_itself(owner):
    terms = [f"Room {number} costs ${number + 700}." for number in range(MAX_QUOTES + 10)]
    put_source(owner, "lease.md", contract(*terms, "| Item | Fee |\n|---|---|\n| Key | $9 |"))
    landed(owner)
    assert set(standings(owner, PAGE)) == {"backed"}
    assert set(terms) <= {rated.evidence.quote for rated in rate(owner.store, [read_file(owner, PAGE)])[0]}


def test_a_quote_that_someone_altered_is_not_backed(owner):
    put_source(owner, "lease.md", contract("The rent is $900."))
    landed(owner)
    put(owner, {PAGE: files(owner)[PAGE].replace("$900", "$90")})
    assert standings(owner, PAGE) == ["backed", "backed", "authored"]


def test_the_picture_follows_a_source_that_changes(owner):
    terms = [f"Room {number} costs ${number + 700}." for number in range(MAX_QUOTES + 10)]
    put_source(owner, "lease.md", contract(*terms))
    landed(owner)
    reviewed = []
    for kept in (terms, terms[:-3], terms):
        put_source(owner, "lease.md", contract(*kept))
        reviewed.append(sum(share.passages for share in picture(owner).shares if share.standing == "reviewed"))
    assert [count - reviewed[0] for count in reviewed] == [0, 3, 0]
