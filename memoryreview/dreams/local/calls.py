"""The tool calls of a session as words, so that calls from different sessions can be compared."""

import posixpath
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from rapidfuzz.distance import Prefix

from memoryreview.dreams.snapshot import Transcript
from memoryreview.review.drafts import Quote
from memoryreview.text.secrets import MASK
from memoryreview.transcripts.conversation import Turn

Words = tuple[str, ...]
ANY = "…"
_LONGEST = 300
_WORD = re.compile(r"(?:\"[^\"]*\"|'[^']*'|\S)+")
_PLUMBING = re.compile(r" 2>\S+| \| (?:head|tail|grep|less|cat|tee|wc)\b[^&;]*")
_SHELL = re.compile(r"bash|shell|terminal|\b(?:sh|zsh|cmd|run|exec)\b|(?:run|exec|execute)_?command", re.I)
_EDITOR = re.compile(r"(?:multi|notebook)?edit|write|(?:edit|write|create)_?file|replace|apply_?patch|str_replace.*")
_BROWSER = re.compile(r"read(?:_?file)?|grep|glob|ls|view|task\w*|agent|todo\w+|web_?\w+|(?:bash|kill)\w+|\w+planmode")
_LOOKS = re.compile(
    r"(?:ls|cat|head|tail|grep|rg|find|fd|pwd|cd|echo|which|wc|sleep|tree|less|stat|ps|diff|date|sed|awk|jq|for|mkdir)"
    r"(?: .*)?|git (?:status|diff|log|show|branch|blame|grep|rev-parse|remote)"
)
_ASKS = re.compile(r"(?<![a-z])(?:get|describe|logs|ps|list|help|status|search|read|find|lookup|query|view)(?![a-z])")
_LAUNCHER = re.compile(r"sudo|time|npx|uvx?|poetry|bundle|python3?|node|bash|sh|run|exec|compose|-m|\w+=.*")
_UNSAFE = re.compile(
    r"--force\b|push.* -f\b|--no-verify|--insecure|curl.* -k\b|--no-check-cert|verify=(?:false|0)|chmod (?:-R )?777"
    r"|reject_unauthorized|\| *(?:sudo )?(?:ba|z)?sh\b|\|\| *true|reset --hard|--admin\b|skip[-_]?(?:tests|checks)",
    re.I,
)
_SHAPES = {
    r"\d{4}-\d\d-\d\d": "YYYY-MM-DD",
    r"\d\d:\d\d:\d\d": "HH:MM:SS",
    r"\d\d:\d\d": "HH:MM",
    r"\d+(?:\.\d+)*": ANY,
}


class Effect(Enum):
    LOOKS = auto()
    EDITS = auto()
    """It changes a file, or does something too long or too unsafe to write down."""
    ACTS = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    effect: Effect
    words: Words
    """A shell's command, or a tool's name and its arguments."""
    is_shell: bool
    failed: bool
    quote: Quote
    agent: str
    is_unread: bool

    @property
    def name(self) -> str:
        return (head(self.words) if self.is_shell else "") or self.words[0]

    @property
    def program(self) -> str:
        return next((word for word in self.words if "=" not in word), self.words[0])


def calls(transcript: Transcript) -> list[Call]:
    found = []
    for position, turn in enumerate(transcript.turns):
        if turn.role == "tool" and turn.name and not _BROWSER.fullmatch(turn.name.lower()):
            is_shell = bool(_SHELL.search(turn.name))
            words, shown = _read(turn, is_shell)
            effect = _effect(words, is_shell)
            quote = Quote(shown, transcript.id, position)
            is_unread = position >= transcript.unread_from
            found.append(Call(effect, words, is_shell, turn.is_error, quote, transcript.agent, is_unread))
    return found


def _read(turn: Turn, is_shell: bool) -> tuple[Words, str]:
    """The words of a call, and a string of it that can be quoted. No words for a call that is not fit to keep."""
    given = turn.input or ""
    if _EDITOR.fullmatch(turn.name.lower()):
        return (), ""
    if isinstance(given, str):
        text = shown = given
    elif is_shell:
        command = given.get("command") or given.get("cmd") or ""
        text = shown = str(command[-1] if isinstance(command, list) else command)
    else:
        text = " ".join(
            f"{name}={value!r}" if " " in str(value) else f"{name}={value}" for name, value in given.items()
        )
        shown = max((value for value in given.values() if isinstance(value, str)), key=len, default="")
    text = text.strip()
    if len(text) > _LONGEST or any(mark in text for mark in ("\n", "`", MASK)) or _UNSAFE.search(text):
        return (), ""
    words = _WORD.findall(_PLUMBING.sub("", text) if is_shell else f"{turn.name} {text}")
    return tuple(map(sys.intern, words)), shown.strip() or turn.content.strip()[:100]


def _effect(words: Words, is_shell: bool) -> Effect:
    if not words:
        return Effect.EDITS
    if is_shell and (">" in words or ">>" in words or words[:2] == ("sed", "-i")):
        return Effect.EDITS
    return Effect.LOOKS if is_shell and all(map(only_looks, commands(words))) else Effect.ACTS


def commands(words: Words) -> Iterator[Words]:
    """The parts of `a && b`."""
    start = 0
    for at, word in enumerate((*words, "&&")):
        if word in ("&&", ";"):
            if at > start:
                yield words[start:at]
            start = at + 1


def only_looks(command: Words) -> bool:
    return bool(_LOOKS.fullmatch(head(command))) or "--help" in command or "--version" in command


def head(command: Words) -> str:
    """What a shell command does, without what it does it to: `git push`, `npm build`, `deploy.sh`."""
    named = [
        word
        for above, word in zip(("", *command), command, strict=False)
        if not _LAUNCHER.fullmatch(word) and word[0] != "-" and (above[:1] != "-" or above == "-m" or "=" in above)
    ]
    program, argument, *_ = *named, "", ""
    takes_no_verb = "/" in program or program.endswith(".sh") or program in ("ssh", "scp", "rsync")
    is_verb = not takes_no_verb and re.fullmatch(r"[a-z][a-z:_-]*", argument)
    return f"{program} {argument}" if is_verb else posixpath.basename(program)


def only_asks(name: str) -> bool:
    """Whether the command or tool of this name changes nothing, as `kubectl get` and `order_lookup` do."""
    return bool(_ASKS.search(name.lower()))


def shape(word: str) -> str:
    """`ORD-448120` as `ORD-…`."""
    for pattern, name in _SHAPES.items():
        word = re.sub(pattern, name, word)
    return word


def in_general(examples: Sequence[Words]) -> str:
    """The last example, with `…` for whatever the others have differently."""
    *others, last = examples
    kept = []
    for at, word in enumerate(last):
        if all(word in other for other in others):
            kept.append(word)
        elif all(shape(word) in map(shape, other) for other in others):
            kept.append(shape(word))
        elif word[0] != "-" or "=" in word:
            opening = word[: min(Prefix.similarity(word, other[min(at, len(other) - 1)]) for other in others)]
            kept.append(re.sub(r"[^\W_]*$", "", opening.split("'")[0].split('"')[0], count=1) + ANY)
    return re.sub(f"{ANY}(?: {ANY})+", ANY, " ".join(kept))


def session_count(among: Sequence[Call]) -> int:
    return len({call.quote.session_id for call in among})


def tally(among: Sequence[Call]) -> str:
    agents = len({call.agent for call in among} - {""})
    return f"{len(among)} times in {session_count(among)} sessions" + f" of {agents} agents" * (agents > 1)
