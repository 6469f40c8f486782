import io

import pytest

from memoryreview.errors import Invalid, TooLarge
from memoryreview.sources import reading
from memoryreview.sources.mending import mended
from memoryreview.sources.reading import read_document
from tests.wiki.documents import docx, pdf

TEXT = "# Miete\n\nDie Miete beträgt 950 €.\n"
SCAN = b"612 0 0 792 0 0 cm /I Do"
LOCKED = b"/Encrypt<</Filter/Standard/V 1/R 2/O(%s)/U(%s)/P -4>>/ID[(a)(a)]" % (b"o" * 32, b"u" * 32)
LINES = [f"The tenant shall keep room {word} of the premises in good repair at all times." for word in "ABCDEF"]


def read(name, data):
    return read_document(name, io.BytesIO(data)).text


@pytest.mark.parametrize("data", [TEXT.encode("utf-8-sig"), TEXT.encode("utf-16"), TEXT.replace("\n", "\r\n").encode()])
def test_text_reads_the_same_however_it_was_saved(data):
    assert read("A.MD", data) == read("LICENSE-2.0", data) == TEXT


def test_html_is_read_in_the_encoding_that_it_declares_and_without_its_markup():
    page = (
        "<meta charset=windows-1252><script>var a = 1</script><form><h1>Miete</h1>"
        "<P>Die <a href=x>Miete</a> beträgt <b>950 €</b>.<img src=http://e.example/i>"
    )
    assert read("a.htm", page.encode("cp1252")) == TEXT


def test_word_gives_its_current_words_and_its_tables():
    cell = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>".format
    text = read(
        "a.docx",
        docx(
            '<w:p><w:r><w:t xml:space="preserve">Pay R&amp;D [ref_1] within </w:t></w:r>'
            "<w:del><w:r><w:delText>60</w:delText></w:r></w:del>"
            "<w:ins><w:r><w:rPr><w:b/></w:rPr><w:t>30 days</w:t></w:r></w:ins><w:r><w:t>.</w:t></w:r></w:p>"
            f"<w:tbl><w:tr>{cell('Item')}{cell('Fee')}</w:tr><w:tr>{cell('Setup')}{cell('$900')}</w:tr></w:tbl>"
        ),
    )
    assert "Pay R&D [ref_1] within 30 days." in text
    assert "| Setup | $900 |" in text


def test_neither_a_line_nor_a_page_of_a_pdf_cuts_a_sentence():
    first = [
        *LINES,
        "The rent for the whole of the premises, payable in advance, is",
        "$4,200 a month, and it falls due on the first day after the",
    ]
    text = read("a.pdf", pdf(first, ["Start Date and on the same day of each later month.", *LINES]))
    assert "is $4,200 a month, and it falls due on the first day after the Start Date and on the same" in text


def test_page_numbers_running_headers_and_hyphens_do_not_end_up_inside_a_sentence():
    pages = [
        "Lease L-77\n1. Notice\nThe tenant shall give the landlord, by letter, written notice of at least\nPage 4 of 9",
        "Lease L-77\n90 days to end the lease, and the land\ufffelord shall give the tenant thirty\ufffesix\n"
        "(36) weeks.\n2. Rent\nSetup $900\nSupport $40\nPage 5 of 9",
    ]
    assert mended(pages).strip().split("\n\n") == [
        *("Lease L-77", "1. Notice"),
        "The tenant shall give the landlord, by letter, written notice of at least 90 days to end the lease, "
        "and the landlord shall give the tenant thirty-six (36) weeks.",
        *("2. Rent", "Setup $900", "Support $40"),
    ]


def test_one_scanned_page_is_named_and_the_rest_is_read():
    found = read_document("signed.pdf", io.BytesIO(pdf(LINES, SCAN)))
    assert LINES[0] in found.text and "pictures on page 2." in found.warning


@pytest.mark.parametrize(
    ("name", "data", "says"),
    [
        ("scan.pdf", pdf(SCAN), "It is scanned.*OCR"),
        ("locked.pdf", pdf(LINES, trailer=LOCKED), "encrypted"),
        ("cut.pdf", pdf(LINES)[:200], "damaged"),
        ("cut.docx", docx("<w:p/>")[:200], "damaged"),
        ("deep.docx", docx("<w:sdt>" * 50_000 + "</w:sdt>" * 50_000), "nests far deeper"),
        ("pictures.docx", docx("<w:p/>"), "no text"),
        ("empty.txt", b"", "empty"),
        ("photo.png", b"\x89PNG", "not markdown"),
        ("legacy.txt", TEXT.encode("cp1252"), "Save it as UTF-8"),
        ("program", b"\x7fELF\x02\x01\x01\0\0", "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value[-5:-1] else "",
)
def test_what_cannot_be_read_says_why(name, data, says):
    with pytest.raises(Invalid, match=says):
        read(name, data)


def test_a_bomb_and_a_huge_file_are_refused(monkeypatch):
    with pytest.raises(Invalid, match="unpacks to far more"):
        read("bomb.docx", docx(" " * 2**28))
    with pytest.raises(TooLarge, match="characters of text"):
        read("long.txt", b"a" * (reading.MAX_CHARACTERS + 1))
    monkeypatch.setattr(reading, "MAX_SECONDS", 0.001)
    with pytest.raises(TooLarge, match="could not be read within"):
        read("slow.pdf", pdf(LINES))


def test_the_command_imports_what_it_can_and_a_plain_dream_compiles_it(installation, tmp_path):
    for folder in ("a", "b"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "terms.md").write_text(f"Fee {folder} is $5.\n")
    (tmp_path / "a/scan.pdf").write_bytes(pdf(SCAN))
    imported = installation.run("import", "--store", "s", "--sources", tmp_path / "a", tmp_path / "b")
    assert (imported["memories"], imported["added"]) == (0, ["a/terms.md", "b/terms.md"])
    assert [item["path"] for item in imported["skipped"]] == ["scan.pdf"]
    evidence = [proposal["evidence"][0] for proposal in installation.run("dream", "--store", "s")["proposals"]]
    assert [(found["quote"], found["speaker"], found["path"]) for found in evidence] == [
        ("Fee a is $5.", "document", "a/terms.md"),
        ("Fee b is $5.", "document", "b/terms.md"),
    ]
