"""Does a compiled wiki help? Prints the figures of docs/questions.md: `python -m benchmarks.wiki [FOLDER]`.

The folder holds documents and a `questions.yaml`. Exits 1 if a quote is not verbatim.
"""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from benchmarks.scratch import ROOT, Scratch
from benchmarks.timing import table
from memoryreview.questions.facts import Fact, Wording
from memoryreview.sources.reading import read_document
from memoryreview.text.compiled import quotes_on, sources_of
from memoryreview.text.document import Document

BUDGETS = (500, 1000, 2000)
STORE = ("--store", "wiki")


def main(folder: Path) -> None:
    documents = sorted(path for path in folder.iterdir() if path.name != "questions.yaml")
    with Scratch.new() as scratch:
        if skipped := scratch.run("import", *STORE, "--sources", *documents)["skipped"]:
            sys.exit(f"Not imported: {skipped}")
        questions = scratch.run("questions", "import", *STORE, folder / "questions.yaml")["added"]
        # A dream's proposals are capped, so a large folder takes several.
        while proposals := scratch.run("dream", *STORE)["proposals"]:
            scratch.run("accept", *(proposal["id"] for proposal in proposals))
        runs = [scratch.run("questions", "run", *STORE, "--budget", budget) for budget in BUDGETS]
        scratch.run("apply", *STORE, "--yes")
        scratch.run("export", *STORE, scratch.notes)
        pages = [path.read_text("utf-8") for path in sorted(scratch.notes.rglob("*.md"))]

    sources = {path.name: _text(path) for path in documents}
    print(f"{len(documents)} documents, {questions} questions, {runs[0]['facts']} graded facts.")
    heads = ["Budget", "Sources alone", "Memory as it is (empty)", "With the accepted wiki", "Wiki against sources"]
    table("Facts found", heads, map(_row, runs))

    kept = sum(fact["accepted"] != "not there" for question in runs[0]["questions"] for fact in question["facts"])
    wiki, whole = (sum(len(text.encode()) for text in texts) for texts in (pages, sources.values()))
    quotes = list(_checked_quotes(pages, sources))
    facts = [Fact(fact["fact"]) for question in runs[0]["questions"] for fact in question["facts"]]
    worded = sum(any(fact.among(list(map(Wording, pages)))) for fact in facts)
    print(f"\nFacts whose words stand in the wiki: {worded} of {len(facts)}.")
    print(f"Of those, on a page that names the question's subject, so that a run can find them: {kept}.")
    print(f"Size: {wiki:,} bytes in {len(pages)} files, {wiki / whole:.0%} of the sources' {whole:,} bytes of text.")
    print(f"Verbatim quotes: {sum(is_verbatim for _, is_verbatim in quotes)} of {len(quotes)}.")
    if altered := [quote for quote, is_verbatim in quotes if not is_verbatim]:
        sys.exit("Not verbatim:\n" + "\n".join(altered))


def _text(path: Path) -> str:
    """Plain files are read as they are, so that the check does not rest on the product's own reader."""
    if path.suffix in (".md", ".txt"):
        return path.read_text("utf-8-sig")
    with path.open("rb") as stream:
        return read_document(path.name, stream).text


def _row(run: Mapping[str, Any]) -> list[object]:
    found = run["found"]
    gain = found["accepted"] - found["sources"]
    verdict = f"{gain} more" if gain > 0 else f"no gain: {-gain} fewer" if gain else "no gain"
    return [f"{run['budget']:,}", found["sources"], found["memory"], found["accepted"], verdict]


def _checked_quotes(pages: list[str], sources: Mapping[str, str]) -> Iterator[tuple[str, bool]]:
    """Each quote, and whether a source that its page cites has it. Only white space may differ."""
    for page in pages:
        cited = [" ".join(sources[name].split()) for name in sources_of(Document.parse(page))]
        for quote in quotes_on(page):
            yield quote, any(" ".join(quote.split()) in text for text in cited)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "benchmarks/contracts")
