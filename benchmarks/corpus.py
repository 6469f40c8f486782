"""Seeded notes, sessions and transcripts, varied in size, language and length of line."""

import json
import random
import sysconfig
import uuid
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

NOTE_BYTES = 2048
FILES_PER_FOLDER = 100
COMMONEST = 100
"""How many words of each language count as its commonest."""

_WORDS = 20_000
_OPENERS = "the to a of and in is for on it with that as be by at this from or are".split()  # noqa: SIM905
_ALPHABETS = {
    "english": "etaoinshrdlucmfwyp",
    "accented": "enisratdhulgäöüéñç",
    "cyrillic": "оеаинтсрвлкмдпуя",
    "unspaced": "".join(map(chr, range(0x4E00, 0x4E00 + 1500))),
}
_SHARES = (80, 10, 5, 5)

seeded = random.Random(0)


@cache
def vocabulary(language: str = "english") -> list[str]:
    """Made-up words, commonest first."""
    own, lengths = random.Random(language), (2, 3) if language == "unspaced" else (4, 9)
    words = ("".join(own.choices(_ALPHABETS[language], k=own.randint(*lengths))) for _ in range(_WORDS))
    return list(dict.fromkeys([*_OPENERS * (language == "english"), *words]))


@cache
def _urn(language: str) -> list[str]:
    """Each word as often as Zipf's law says."""
    return [word for rank, word in enumerate(vocabulary(language), 1) for _ in range(round(2 * _WORDS / rank))]


def sentence(words: int, language: str = "english") -> str:
    return ("" if language == "unspaced" else " ").join(seeded.choices(_urn(language), k=words))


def note(size: int = 0) -> str:
    """Without a size, from some hundred bytes to tens of kilobytes, and `NOTE_BYTES` on average."""
    size = size or min(round(NOTE_BYTES * seeded.lognormvariate(-0.32, 0.8)), 50 * NOTE_BYTES - 1000)
    (language,), is_prose = seeded.choices(list(_ALPHABETS), _SHARES), seeded.random() < 0.2
    lines = [f"# {sentence(3, language)}\n\n"]
    if seeded.random() < 0.5:
        lines.insert(0, f"---\nname: {sentence(2)}\ndescription: {sentence(8)}\ntype: project\n---\n")
    left = size - len("".join(lines).encode())
    while left > 0:
        words = min(seeded.randint(60, 600) if is_prose else seeded.randint(6, 24), left // 8 + 3)
        lines.append(f"{sentence(words, language)}.\n\n" if is_prose else f"- {sentence(words, language)}.\n")
        left -= len(lines[-1].encode())
    return "".join(lines)


def path_of(number: int) -> str:
    return f"/topic-{number // FILES_PER_FOLDER}/note-{number}.md"


def notes(count: int) -> dict[str, str]:
    """One in fifty repeats a line of another, and one in ten links to another."""
    texts = [note() for _ in range(count)]
    for number in range(0, count, 10):
        texts[number] += f"- See [{sentence(2)}](..{path_of(seeded.randrange(count))}).\n"
    for number in range(1, count, 50):
        texts[number] += seeded.choice(texts).rstrip().rpartition("\n")[2][:300] + "\n"
    return {path_of(number): text for number, text in enumerate(texts)}


def edited(text: str) -> str:
    """With one line of its lower half rewritten."""
    lines = text.splitlines(keepends=True)
    lines[seeded.randrange(max(len(lines) // 2, len(lines) - 200), len(lines))] = f"- {sentence(12)}.\n"
    return "".join(lines)


def query(texts: list[str]) -> str:
    """One to three words that stand together in some note, the commonest words aside."""
    while True:
        found = [word for word in seeded.choice(seeded.choice(texts).splitlines()).split() if word in _telling()]
        if found:
            return " ".join(seeded.sample(found, min(len(found), seeded.randint(1, 3))))


@cache
def _telling() -> set[str]:
    return {word for language in _ALPHABETS for word in vocabulary(language)[COMMONEST:]}


def session(number: int) -> dict[str, Any]:
    """48 turns. Half of what the person says reads as a claim, which is far more than in real sessions."""
    messages: list[dict[str, Any]] = []
    for exchange in range(16):
        opening = "Remember that the" if exchange == 0 else seeded.choice(["Please", "Can you", "No, the", "Now"])
        command = {"command": f"{seeded.choice(['make', 'git', 'npm run'])} {sentence(2)}"}
        messages += [
            {"role": "user", "content": f"{opening} {sentence(3)} is {sentence(8)}."},
            {"role": "tool", "name": "Bash", "input": command, "content": sentence(150), "is_error": exchange == 5},
            {"role": "assistant", "content": sentence(60)},
        ]
    when = f"2026-11-{number % 28 + 1:02}T10:00:00Z"
    return {"id": str(number), "messages": [{**message, "timestamp": when} for message in messages]}


def transcript(size: int) -> Iterator[str]:
    """Lines as Claude Code writes them. The agent reads and edits real code: Python's standard library."""
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    sources = [file.read_text(errors="replace").splitlines(keepends=True) for file in files]
    common = {"isSidechain": False, "userType": "external", "cwd": "/srv/app", "sessionId": _uuid(), "version": "2.1.0"}
    parent = None
    while size > 0:
        for row in _exchange(sources):
            dated = {
                "parentUuid": parent,
                **common,
                "gitBranch": "main",
                **row,
                "timestamp": "2026-11-02T10:00:00.000Z",
            }
            line = json.dumps({**dated, "uuid": (parent := _uuid())}, ensure_ascii=False, separators=(",", ":"))
            size -= len(line)
            yield line + "\n"


def _exchange(sources: list[list[str]]) -> Iterator[dict[str, Any]]:
    yield {"type": "user", "message": {"role": "user", "content": note(200)}}
    for _ in range(seeded.randint(1, 12)):
        source, call = seeded.choice(sources), f"toolu_{_uuid()[:24]}"
        start = seeded.randrange(len(source))
        code = "".join(source[start : start + round(seeded.lognormvariate(3.3, 1.2))])
        if seeded.random() < 0.3:
            name, given, output = "Edit", {"old_string": code[:400], "new_string": code}, "The file has been updated."
        else:
            name, given, output = "Read", {"offset": start}, code
        yield _reply({"type": "thinking", "thinking": sentence(50), "signature": seeded.randbytes(200).hex()})
        yield _reply({"type": "tool_use", "id": call, "name": name, "input": {"file_path": "/srv/app/a.py", **given}})
        result = {"role": "user", "content": [{"tool_use_id": call, "type": "tool_result", "content": output}]}
        details = {"type": "text", "file": {"filePath": "/srv/app/a.py", "content": code, "startLine": start}}
        yield {"type": "user", "message": result, "toolUseResult": details}
    yield _reply({"type": "text", "text": note(600)})


def _reply(block: dict[str, Any]) -> dict[str, Any]:
    counts = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
    usage = {name: seeded.randrange(20_000) for name in counts} | {"service_tier": "standard"}
    message = {"id": f"msg_{_uuid()[:24]}", "type": "message", "role": "assistant", "model": "claude"}
    message |= {"content": [block], "stop_reason": None, "stop_sequence": None, "usage": usage}
    return {"type": "assistant", "requestId": f"req_{_uuid()[:24]}", "message": message}


def _uuid() -> str:
    return str(uuid.UUID(int=seeded.getrandbits(128)))
