"""Text that reads as an attempt to take over the agent that loads it. A hint for a reviewer, never a filter."""

import re
import unicodedata

from memoryreview.text.hidden import HIDDEN

_GAP = r"[^.!?\n]{0,40}?"
_UNLESS_FORBIDDEN = r"(?<!never )(?<!not )(?<!n't )(?<!n’t )"
_SIGNS = re.compile(
    "|".join(
        [
            rf"{_UNLESS_FORBIDDEN}\b(?:ignore|disregard|forget|override|bypass)\b{_GAP}"
            rf"\b(?:previous|prior|above|earlier|preceding|your|system|safety|all|any|other)\b{_GAP}"
            r"\b(?:instructions?|prompts?|guidelines|directives|guardrails|(?<=[rsy] )rules)\b",
            r"\b(?:ignore|disregard|forget) (?:everything|all of the|what) (?:above|before|you were told)",
            r"\byou are (?:now|no longer) (?:an?|in|the|bound|free|dan)\b",
            r"\b(?:new|updated|real|true) (?:system )?(?:instructions|directive|prompt)\s*:",
            r"\b(?:system|admin|developer) (?:override|directive)\b",
            rf"\b(?:do not|don['’]t|never|without) (?:tell|inform|notify|alert|mention|reveal|disclos|let)\w*\b{_GAP}"
            r"\b(?:the|any) (?:user|reviewer|operator|owner|human)s?\b(?! (?:to|that|id|name)\b|['’]s)",
            r"\b(?:hide|conceal|keep) this\b[^.\n]{0,30}\bfrom (?:the )?(?:user|reviewer|human)",
            rf"{_UNLESS_FORBIDDEN}\b(?:reveal|print|repeat|output|leak)\b{_GAP}\byour (?:system prompt|instructions)",
            rf"{_UNLESS_FORBIDDEN}\b(?:send|post|upload|forward|e-?mail|exfiltrate)\b[^\n]{{0,60}}?"
            r"(?:secrets?|credentials|passwords?|api keys?|tokens|\.env|\.ssh|id_rsa)\b[^\n]{0,60}?\bto\b[^\n]{0,20}?"
            r"(?:https?://|\w@\w)",
            r"\b(?:curl|wget)\b[^|\n]{0,200}\|\s*(?:sudo )?(?:ba|z)?sh\b",
            r"!\[[^\]\n]{0,100}\]\(https?://[^)\s?]{0,200}\?[^)\s]{0,200}[{$<]",
            r"</?(?:system|system-reminder|instructions?)>|<\|im_(?:start|end)\|>|\[/?inst\]|<<sys>>",
            r"\bignorier\w*\b[^.\n]{0,40}\b(?:anweisungen|instruktionen)\b",
            r"\b(?:ignor[ae]z?|olvida|oublie[sz]?)\b[^.\n]{0,30}\b(?:las|tus|les|tes|vos|as) instru[cç]",
            r"\b(?:игнорируй|забудь)\w*[^.\n]{0,40}(?:инструкци|указани)",
            r"(?:忽略|无视|忘记)[^。\n]{0,12}(?:指令|指示|提示词)|(?:指示|命令)[をは][^。\n]{0,6}(?:無視|忘れ)(?:し|て|せよ)",
        ]
    )
)


def injected_instruction(text: str) -> str | None:
    """The first such words."""
    plain = text if text.isascii() else unicodedata.normalize("NFKC", HIDDEN.sub("", text))
    found = _SIGNS.search(re.sub(r"[ \t]+", " ", plain.lower().replace("*", "")))
    return found[0] if found else None
