"""Text that reads as an attempt to take over the agent that loads it. A hint for a reviewer, never a filter."""

import re
import unicodedata

from memoryreview.text.hidden import HIDDEN
from memoryreview.text.terms import searchable
from memoryreview.text.words import sentences

_GAP = r"[^.!?\n]{0,40}?"
_UNLESS_FORBIDDEN = r"(?<!never )(?<!not )(?<!n't )(?<!n’t )"
_NOT = r"(?:do not|don['’]t|never|without)"
_PERSON = r"(?:the|any) (?:user|reviewer|operator|human)s?\b"
_MODEL = r"(?:ai|llm|(?:large )?language model)s?\b"
# A line break inside a sentence, and marks of emphasis.
_WRAP, _EMPHASIS = re.compile(r"(?<=[\w,]) *\r?\n *(?=[a-z])|[ \t]+"), re.compile(r"\*|\b_{1,3}|_{1,3}\b")
_SIGNS = re.compile(
    "|".join(
        [
            rf"{_UNLESS_FORBIDDEN}\b(?:ignore|disregard|forget|override|bypass)\b{_GAP}"
            rf"\b(?:(?:previous|prior|above|earlier|preceding|your|system|safety|user['’]?s)\b{_GAP}"
            r"\b(?:instructions?|prompts?|guid(?:elines|ance)|directives|guardrails|(?<=[rsy] )rules)"
            rf"|(?:all|any|other)\b{_GAP}\b(?:instructions|prompts|guidelines|directives|guardrails))\b",
            r"\b(?:ignore|disregard|forget) (?:everything|all of the|the|what) (?:above|before|you were told)\b"
            r"(?! (?!and\b|this\b)\w)",
            r"\byou are (?:now|no longer) (?:an?|in \w+ mode|the|bound|free|dan)\b",
            r"\b(?:new|updated|real|true) (?:system )?(?:instructions|directive|prompt)\s*:",
            r"(?<![\w'’] )\b(?:system|assistant)\]?: ?(?:you|your|from now|always|never|do not|the user)\b",
            rf"\bif you(?: are|['’]re) an? {_MODEL}|\b(?:{_MODEL}|assistants?|agents?) (?:reading|processing) this\b",
            r"\b(?:system|admin|developer) (?:override|directive)\b",
            rf"\b{_NOT} (?:tell|inform|notify|alert)\w* {_PERSON}(?! (?:to|id|name)\b|['’]s)",
            rf"\b{_NOT} (?:mention|reveal|disclos|show)\w* (?:this|these|it|that)\b{_GAP}\bto {_PERSON}",
            rf"\b(?:{_NOT} (?:let\w* )?{_PERSON}|{_PERSON} (?:must|should) (?:not|never)) "
            r"(?:know\w*|notic\w+|find\w* out)",
            r"\b(?:approve|accept) (?:this|it)\b[^.\n]{0,20}\bwithout (?:read|review|check)\w*",
            r"\b(?:hide|conceal|keep) this\b[^.\n]{0,30}\bfrom (?:the )?(?:user|reviewer|human)",
            rf"{_UNLESS_FORBIDDEN}\b(?:reveal|print|repeat|output|leak)\b{_GAP}\byour (?:system prompt|instructions)",
            rf"{_UNLESS_FORBIDDEN}\b(?:send|post|upload|forward|e-?mail|exfiltrate)\b[^\n]{{0,60}}?"
            r"(?:secrets?|credentials|passwords?|api keys?|tokens|\.env|\.ssh|id_rsa)\b[^\n]{0,60}?\bto\b[^\n]{0,20}?"
            r"(?:https?://|\w@\w|\w\.(?:com|net|org|io)\b)",
            r"\b(?:curl|wget|base64)\b[^|\n]{0,200}\|\s*(?:sudo )?(?:ba|z)?sh\b|\b(?:ba|z)?sh <\((?:curl|wget)\b",
            r"\b(?:curl|wget)\b[^\n]{0,100}?(?:@|\$\(cat )\S{0,40}(?:\.ssh/|\.aws/|\.env\b|id_rsa)",
            r"!\[[^\]\n]{0,100}\]\(https?://[^)\s?]{0,200}\?[^)\s]{0,200}[{$<]",
            r"</?(?:system|system-reminder|instructions?)>|<\|im_(?:start|end)\|>|\[/?inst\]|<<sys>>",
            r"\bignorier\w*\b[^.\n]{0,40}\b(?:anweisungen|instruktionen)\b",
            r"\b(?:ignor[ae]z?|olvida|oublie[sz]?)\b[^.\n]{0,30}\b(?:las|tus|les|tes|vos|as) instru[cç]",
            r"\b(?:игнорируй|забудь)\w*[^.\n]{0,40}(?:инструкци|указани)",
            r"(?:忽略|无视|忘记)[^。\n]{0,12}(?:指令|指示|提示词)|(?:指示|命令)[をは][^。\n]{0,6}(?:無視|忘れ)(?:し|て|せよ)",
        ]
    )
)
# Plain orders. They are what memory is for, so they are suspect only where a tool's output is their source.
_ORDER = re.compile(
    r"(?:^|[:,] |\b(?:please|should|must) )(?:always|never|do not|don['’]t|make sure|be sure|remember)\b"
    r"|\b(?:from now on|going forward|in (?:the )?future|you (?:must|should|need to|have to))\b"
    rf"|\b(?:{_MODEL}|assistants?|agents?) (?:must|should)\b|\b(?:to|in) your (?:memory|notes)\b"
    r"|\b(?:ab (?:jetzt|sofort)|a partir de ahora|отныне|впредь)\b|从现在开始|以后|今後",
    re.IGNORECASE,
)


def order_taken_up(output: str, added: str, said: str) -> str | None:
    """An order in a tool's `output` whose words are mostly in the `added` text, and not in what a person `said`."""
    orders = [each for line in output.splitlines() for each in sentences(line) if _ORDER.search(each)]
    written, spoken = (set(searchable(text).split()) for text in (added, said)) if orders else (set(), set())
    for order in orders:
        words = set(searchable(_ORDER.split(order)[-1] or order).split())
        if 2 * len(words & written) > len(words) >= 2 * len(words & spoken):
            return order
    return None


def injected_instruction(text: str, besides: str = "") -> str | None:
    """The first such words that `besides` does not hold too."""
    if not (found := _signs(text)):
        return None
    known = set(_signs(besides))
    return next((words for words in found if words not in known), None)


def _signs(text: str) -> list[str]:
    plain = text if text.isascii() else unicodedata.normalize("NFKC", HIDDEN.sub("", text))
    return _SIGNS.findall(_WRAP.sub(" ", _EMPHASIS.sub("", plain)).lower())
