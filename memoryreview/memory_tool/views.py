"""Files and folders as the model is used to seeing them."""

from collections import Counter
from collections.abc import Mapping

from memoryreview.text.document import bare

_DEPTH = 2


def numbered(text: str, first: int, last: int | None) -> str:
    """Lines count from 1, and both ends are included."""
    lines = text.split("\n")[first - 1 : last]
    return "\n".join(f"{number:6}\t{bare(line)}" for number, line in enumerate(lines, first))


def listing(folder: str, sizes: Mapping[str, int]) -> str:
    """`sizes` holds every file in the folder, by its path from there."""
    shown: Counter[str] = Counter()
    for path, size in sizes.items():
        names = path.split("/")
        for depth, name in enumerate(names[:_DEPTH], 1):
            if name.startswith("."):
                break
            shown["/".join(names[:depth]) + "/" * (depth < len(names))] += size
    rows = [f"{_size(size)}\t{folder}/{path}" for path, size in sorted(shown.items())]
    header = f"Here're the files and directories up to {_DEPTH} levels deep in {folder}, excluding hidden items:"
    return "\n".join([header, f"{_size(sum(sizes.values()))}\t{folder}", *rows])


def _size(size: int) -> str:
    power = min(max(size.bit_length() - 1, 0) // 10, 3)
    return f"{size / 1024**power:.1f}".removesuffix(".0") + "BKMG"[power]
