"""Run as a script: a document on stdin, its text on stdout. A file that crashes it takes nothing else along."""

import resource
import sys
from collections.abc import Iterator
from contextlib import suppress

REFUSED = 3
"""The exit status when stdout holds the reason instead."""
PAGE_END = "\f"
SCANNED = "\v"
"""Stands for a page that is only a picture."""
MAX_MEMORY_BYTES = 2**30
MAX_PAGES = 3000

_DAMAGED = "It is damaged, or is not what its name says. Open it and save it again."
_ENCRYPTED = "It is encrypted. Save a copy without the password."
# A scanner may stamp a date or a page number on its picture.
_STAMP = 40


class _Refused(Exception):
    pass


def _html(data: bytes) -> Iterator[str]:
    from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

    options = ConversionOptions(
        extract_metadata=False,
        skip_images=True,
        compact_tables=True,
        escape_asterisks=True,
        bullets="-",
        sup_symbol="^",
        # Some sites wrap the whole page in a form.
        preprocessing=PreprocessingOptions(remove_forms=False),
    )
    yield convert(data.decode(), options).content or ""


def _word(data: bytes) -> Iterator[str]:
    import anydoc

    try:
        # The other choice of `ocr` would send a scan to a hosted service.
        yield anydoc.to_markdown_bytes(data, ocr="reject")
    except anydoc.EncryptedError:
        raise _Refused(_ENCRYPTED) from None
    except anydoc.ResourceLimitError:
        raise _Refused("It unpacks to far more, or nests far deeper, than a real document does.") from None
    except anydoc.ConvertError:
        raise _Refused(_DAMAGED) from None


def _pdf(data: bytes) -> Iterator[str]:
    """anydoc reads PDF too, but takes pages of contents for scans and garbles some clause numbers."""
    from pypdfium2 import PdfDocument, PdfiumError, raw

    try:
        if len(document := PdfDocument(data)) > MAX_PAGES:
            raise _Refused(f"It has more than {MAX_PAGES:,} pages. Split it.")
        for page in document:
            text = page.get_textpage().get_text_range().replace(PAGE_END, " ").replace(SCANNED, " ")
            is_scan = len(text.strip()) < _STAMP and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
            yield SCANNED * is_scan + text + PAGE_END
            page.close()
    except PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise _Refused(_ENCRYPTED if is_locked else _DAMAGED) from None


def main(kind: str, most_characters: int) -> int:
    with suppress(ValueError, OSError):  # macOS may refuse.
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    text, status = "", 0
    try:
        for part in {"html": _html, "word": _word, "pdf": _pdf}[kind](sys.stdin.buffer.read()):
            if len(text := text + part) > most_characters:
                break
    except _Refused as refusal:
        text, status = str(refusal), REFUSED
    sys.stdout.buffer.write(text[: most_characters + 1].encode(errors="replace"))
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2])))
