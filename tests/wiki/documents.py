"""Small real files, and short ways to compile them."""

import io
import zipfile
import zlib
from pathlib import Path

from memoryreview.dreams.control import start_dream, start_in_mode
from memoryreview.dreams.models import Mode
from memoryreview.review.queue import pending
from memoryreview.worker.running import see_through
from tests.support.cast import apply_accepted, judge

CONTRACTS = Path(__file__).parents[2] / "benchmarks/contracts"
FILLER = "The parties shall act reasonably and in good faith in all that concerns this agreement. " * 6


def contract(*terms, title="Lease", parties="Aster Ltd and Birch GmbH"):
    return f"# {title}\n\nMade between {parties}.\n\n## Terms\n\n{FILLER}\n\n" + "\n\n".join(terms) + "\n"


def dreamt(access, mode=Mode.LEARN):
    see_through(dream := start_dream(access) if mode == Mode.LEARN else start_in_mode(access, mode))
    assert (dream.status, dream.error, dream.dropped) == ("completed", "", [])
    return dream


def landed(access):
    dreamt(access)
    judge(access, "accept", *pending(access))
    assert apply_accepted(access).stale == []


def pdf(*pages, trailer=b""):
    """Each page is a list of lines, or its raw content stream."""
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    objects.append(
        b"<</Subtype/Image/Width 900/Height 1200/ColorSpace/DeviceGray"
        b"/BitsPerComponent 8/Length 1>>stream\n0\nendstream"
    )
    kids = []
    for page in pages:
        is_text = isinstance(page, list)
        shown = "BT /F 11 Tf 14 TL 72 720 Td " + " ".join(f"({line}) Tj T*" for line in page) + " ET" if is_text else ""
        stream = zlib.compress(shown.encode() or page, 1)
        objects.append(b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(stream), stream))
        resources = b"/Font<</F 3 0 R>>" if is_text else b"/XObject<</I 4 0 R>>"
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<<%s>>/Contents %d 0 R>>"
            % (resources, len(objects))
        )
        kids.append(b"%d 0 R" % len(objects))
    objects[1] = b"<</Type/Pages/Kids[%s]/Count %d>>" % (b" ".join(kids), len(kids))
    data, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    return data + b"xref\n0 %d\n%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n" % (
        size,
        table,
        size,
        trailer,
        len(data),
    )


def docx(body):
    word = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            "_rels/.rels",
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="r" Type="{kind}" Target="word/document.xml"/></Relationships>',
        )
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{word}"><w:body>{body}</w:body></w:document>')
    return stream.getvalue()
