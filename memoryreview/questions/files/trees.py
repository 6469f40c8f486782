"""Questions in YAML or JSON. Every value stays the text that was typed: 1.10, no and 2026-03-01 are not converted."""

import re
from collections.abc import Iterator
from itertools import pairwise

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from memoryreview.errors import Invalid
from memoryreview.questions.files.entries import ANSWER_NAMES, FACT_NAMES, QUESTION_NAMES, Entry
from memoryreview.questions.files.sheets import fact_lines

MAX_NESTING = 16
MAX_ALIASES = 2000
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_yaml(text: str) -> Iterator[Entry]:
    try:
        _check_events(text)
        documents = list(yaml.compose_all(text, _Loader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Invalid(
            f"Line {line} is not valid YAML: {error.problem}. Indent with spaces, and quote any text with punctuation."
        ) from None
    except yaml.YAMLError:
        raise Invalid("It holds a control character, which YAML does not allow.") from None
    for document in documents:
        yield from _entries(document)


def _check_events(text: str) -> None:
    """Refuses what YAML would cut out of a value unnoticed, and nesting before anything recurses into it."""
    lines, depth, aliases = re.split("[\n\x85\u2028\u2029]", text), 0, 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > MAX_NESTING or aliases > MAX_ALIASES:
            raise Invalid(f"It is nested more than {MAX_NESTING} levels deep, or has over {MAX_ALIASES:,} aliases.")
        if isinstance(event, yaml.ScalarEvent) and not event.style and (end := event.end_mark):
            after = lines[end.line][end.column : end.column + 40] if end.line < len(lines) else ""
            if re.match(r" #\w", after):
                raise Invalid(f"Line {end.line + 1}: YAML takes “{after.strip()}” for a comment. Quote the whole text.")
            if event.tag and event.tag.startswith("!"):
                raise Invalid(f"Line {end.line + 1}: YAML takes “{event.tag}” for a tag. Quote the whole text.")


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


def _field(mapping: MappingNode, names: set[str]) -> Node | None:
    def is_named(key: Node) -> bool:
        words = re.split(r"[\s_-]+", key.value.casefold().strip()) if isinstance(key, ScalarNode) else []
        return 0 < len(words) <= 2 and (words[-1] in names or (words[0] == "must" and "must" in names))

    found: list[tuple[Node, Node]] = [(key, value) for key, value in mapping.value if is_named(key)]
    if len(found) > 1:
        key = found[1][0]
        raise Invalid(f"Line {_line(key)}: “{key.value}” comes twice in one entry. Start each question with a dash.")
    return found[0][1] if found else None


def _entries(document: Node) -> Iterator[Entry]:
    if isinstance(document, MappingNode) and isinstance(inner := _field(document, QUESTION_NAMES), yaml.CollectionNode):
        document = inner
    for item in document.value if isinstance(document, SequenceNode) else [document]:
        if not item.value:
            continue
        if not isinstance(item, MappingNode):
            raise Invalid(f"Line {_line(item)}: each entry needs a “question:” and its “facts:”.")
        facts = _field(item, FACT_NAMES) or _field(item, ANSWER_NAMES)
        if question := _field(item, QUESTION_NAMES):
            yield Entry(_text(question), _facts(facts) if facts else [], _line(item))
        elif facts or not any(" " in (key := _text(name)) or key.endswith(("?", "？")) for name, _ in item.value):
            raise Invalid(f"Line {_line(item)}: the entry has no “question:”.")
        else:
            yield from (Entry(_text(key), _facts(value), _line(key)) for key, value in item.value)


def _facts(node: Node) -> list[str]:
    if isinstance(node, ScalarNode):
        return fact_lines(node.value)
    if isinstance(node, MappingNode):
        raise Invalid(f"Line {_line(node)}: give the facts as a list, each after a dash.")
    for left, right in pairwise(node.value if getattr(node, "flow_style", False) else []):
        if all(isinstance(item, ScalarNode) and not item.style for item in (left, right)):
            gap = right.start_mark.index - left.end_mark.index
            is_figure = gap == 1 and left.value[-1:].isdigit() and right.value[:1].isdigit()
            is_date = re.fullmatch(r".*[^\W\d]\.? \d\d?", left.value) and re.match(r"(?:19|20)\d\d\b", right.value)
            if is_figure or is_date:
                whole = f"{left.value},{' ' * (gap > 1)}{right.value}"
                raise Invalid(f"Line {_line(left)}: “{whole}” could be one fact or two. Quote each fact.")
    return list(map(_text, node.value))


def _text(node: Node) -> str:
    if isinstance(node, ScalarNode):
        return str(node.value)
    # "- Notice: 30 days" is a mapping to YAML, and a line of text to its author.
    if isinstance(node, MappingNode) and len(node.value) == 1 and all(isinstance(n, ScalarNode) for n in node.value[0]):
        key, value = node.value[0]
        return str(value.value) if key.value.casefold() in FACT_NAMES else f"{key.value}: {value.value}"
    raise Invalid(f"Line {_line(node)}: text was expected, not a list or a mapping. Quote it.")
