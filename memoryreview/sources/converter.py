"""Run as a script: a document on stdin, markdown on stdout. A file that crashes it takes nothing else along."""

import resource
import sys
from contextlib import suppress

REFUSED = 3
"""The exit status when stdout holds the reason instead."""
MAX_MEMORY_BYTES = 2**30


def _html(data: bytes) -> str:
    from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

    options = ConversionOptions(
        extract_metadata=False,
        skip_images=True,
        compact_tables=True,
        sup_symbol="^",
        # Some sites wrap the whole page in a form.
        preprocessing=PreprocessingOptions(remove_forms=False),
    )
    return convert(data.decode(), options).content or ""


def _document(data: bytes) -> tuple[int, str]:
    import anydoc

    try:
        # The other choice of `ocr` would send the file to a hosted service.
        return 0, anydoc.to_markdown_bytes(data, ocr="reject")
    except anydoc.NeedsOcrError as error:
        pages = ", ".join(map(str, error.pages[:8])) + ", …" * (len(error.pages) > 8)
        why = (
            f"It is scanned: there is no text to read on page{'s' * (len(error.pages) > 1)} {pages}. "
            "Run it through OCR (such as ocrmypdf), or take those pages out."
        )
    except anydoc.EncryptedError:
        why = "It is encrypted. Save a copy without the password."
    except anydoc.ResourceLimitError:
        why = "It unpacks to far more, or nests far deeper, than a real document does."
    except anydoc.ConvertError:
        why = "It is damaged, or is not what its name says. Open it and save it again."
    return REFUSED, why


if __name__ == "__main__":
    with suppress(ValueError, OSError):  # macOS may refuse.
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    given = sys.stdin.buffer.read()
    status, text = (0, _html(given)) if sys.argv[1] == "html" else _document(given)
    # Enough to show that a text is over the limit, in any script.
    sys.stdout.buffer.write(text[: int(sys.argv[2])].encode())
    sys.exit(status)
