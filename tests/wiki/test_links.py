import re

from django.core.files.uploadedfile import SimpleUploadedFile

from memoryreview.review.queue import pending
from memoryreview.sources.library import put_source
from memoryreview.stores.access import open_store
from memoryreview.stores.commit import commit
from memoryreview.stores.models import Cause
from memoryreview.stores.writes import Write
from memoryreview.wiki.linking import links_of
from memoryreview.wiki.mapping import MAX_PLACES, map_of
from tests.support.cast import client_of, put
from tests.web.test_pages import url
from tests.wiki.documents import contract, dreamt, landed

NOTES = {
    "/MEMORY.md": "- [Tides](team/tide%20feed.md#top)\n- [Gone](gone.md)\n[Code](a.py) [web](//e.example/a.md)\n",
    "/team/tide feed.md": "See [[Deploys|how we ship]] [[style]] [[nowhere]] [up](../secret/plan.md).\n`[[code]]`\n",
    "/team/ship.md": "---\nname: deploys\n---\n[[ship]]\n",
    "/team/style.md": "",
    "/style.md": "",
    "/secret/plan.md": "[[tide_feed]] and [[team/style]]\n",
}


def test_links_resolve_by_path_name_and_front_matter_to_the_nearest_file(owner):
    put(owner, NOTES)
    links = links_of(owner, "/team/tide feed.md")
    assert links.outgoing == ["/secret/plan.md", "/team/ship.md", "/team/style.md"]
    assert (links.dead, links.backlinks) == (["[[nowhere]]"], ["/MEMORY.md", "/secret/plan.md"])
    assert links_of(owner, "/style.md").backlinks == links_of(owner, "/MEMORY.md").backlinks == []
    found = map_of(owner)
    assert found.orphans == ["/style.md"]
    assert found.dead == [("/MEMORY.md", "/gone.md"), ("/team/tide feed.md", "[[nowhere]]")]


def test_the_index_follows_edits_moves_and_deletions(owner):
    head = put(owner, {"/a.md": "[b](b.md)", "/b.md": "", "/c.md": "[[b]]", "/d.md": "[[b]]"}).versions[0]
    commit(owner, [Write("/a.md", head.sha256, head.content, "/sub/a.md")], Cause.EDIT)
    put(owner, {"/c.md": None, "/d.md": "[[a]]", "/b.md": "[[d]]"})
    assert (links_of(owner, "/b.md").backlinks, links_of(owner, "/sub/a.md").backlinks) == ([], ["/d.md"])
    assert map_of(owner).dead == [("/sub/a.md", "/sub/b.md")]


def test_someone_limited_to_a_folder_learns_nothing_of_the_rest(owner, member):
    put(owner, NOTES)
    limited = member("auditor", "/team/")
    links = links_of(limited, "/team/tide feed.md")
    assert (links.outgoing, links.dead, links.backlinks) == (["/team/ship.md", "/team/style.md"], ["[[nowhere]]"], [])
    assert "secret" not in client_of(limited).get(url(owner, "map")).text


def test_links_work_in_a_rendered_note(owner):
    put(owner, NOTES)
    page = client_of(owner).get(url(owner, "file", "team/tide feed.md")).text
    assert re.search(f'<a [^>]*href="{url(owner, "file", "team/ship.md")}"[^>]*>how we ship</a>', page)
    assert re.search('<a class="dead"[^>]*>nowhere</a>', page) and "<code>[[code]]</code>" in page
    assert f'href="{url(owner, "file", "secret/plan.md")}"' in page


def test_a_large_store_is_mapped_by_folder(owner):
    put(owner, {f"/{folder}/{n}.md": "[x](/b/0.md) [[gone]]" * (folder == "a") for folder in "ab" for n in range(70)})
    assert [(p.path, p.files, p.orphans, p.dead, p.leads_to) for p in map_of(owner).places] == [
        ("/a/", 70, 70, 70, {1}),
        ("/b/", 70, 69, 0, set()),
    ]
    inside = map_of(owner, "/b/")
    assert (len(inside.places), inside.undrawn, inside.places[0].incoming) == (MAX_PLACES, 10, 70)
    assert client_of(owner).get(url(owner, "map") + "?only=orphans&page=2").text.count('<code class="grow">') == 39


def test_an_upload_says_what_it_skipped_and_a_citation_leads_to_its_source(owner, reviewer):
    name = "Q&A (50%) [v2] #1.md"

    def upload(access):
        chosen = [SimpleUploadedFile(name, contract("Fee: $5").encode()), SimpleUploadedFile("b.pdf", b"%PDF-1.4 x")]
        return client_of(access).post(url(owner, "sources"), {"files": chosen}, follow=True)

    assert upload(reviewer).status_code == 403
    answer = upload(owner).text
    assert "1 source added." in answer and "Skipped b.pdf: It is damaged" in answer
    landed(owner)
    page = client_of(owner).get(url(owner, "file", "wiki/q-a-50-v2-1.md")).text
    cited = re.search(r'Quoted from <a href="([^"]+)"', page)[1]
    assert "Fee: $5" in client_of(owner).get(cited, follow=True).text
    assert dreamt(owner).proposed == 0


def test_evidence_is_shown_in_its_document_and_links_to_the_passage(owner):
    text = "Filler words here.\n" * 5000 + "\nJust before. The fee is $5. Just after.\n"
    put_source(owner, "a.md", text)
    dreamt(owner)
    client, screen = client_of(owner), url(owner, "proposal", pending(owner).get().id)
    page = client.get(screen).text
    assert "Just before. <mark>The fee is $5.</mark> Just after." in page
    link = re.search(r'href="([^"]+)#passage"', page)[1].replace("&amp;", "&")
    assert '<mark id="passage">The fee is $5.</mark>' in client.get(link).text
    put_source(owner, "a.md", text.replace("$5", "$6"))
    assert "no longer in the document" in client.get(screen).text


def test_a_kept_map_is_neither_out_of_date_nor_someone_elses(owner, member, monkeypatch):
    monkeypatch.setattr("memoryreview.stores.keeping._FEWEST_FILES", 0)
    limited = member("auditor", "/team/")
    for texts, counts in ((NOTES, [6, 3]), ({"/team/new.md": ""}, [7, 4])):
        put(owner, texts)
        assert [map_of(open_store(each.actor, owner.store.id)).files for each in (owner, limited)] == counts


def test_a_link_by_reference_counts_and_an_embedded_image_is_not_dead(owner):
    put(owner, {"/a.md": "[B][1] [C][c] ![[Plan.PNG]]\n\n[1]: b.md#top\n[c]: <c.md>\n[^2]: d.md\n", "/b.md": ""})
    found = map_of(owner)
    assert (found.orphans, found.dead) == (["/a.md"], [("/a.md", "/c.md")])


def test_a_folders_map_counts_links_from_outside_and_no_neighbours_files(owner):
    put(owner, NOTES | {"/team.md": "[x](team/ship)", "/team0.md": "[[gone]]"})
    found = map_of(owner, "/team/")
    assert [(place.path, place.incoming, place.dead) for place in found.places] == [
        ("/team/ship.md", 2, 0),
        ("/team/style.md", 2, 0),
        ("/team/tide feed.md", 2, 1),
    ]
    assert (found.files, found.links, found.orphans) == (3, 3, [])
