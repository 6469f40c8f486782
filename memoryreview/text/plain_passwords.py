"""Tells "the password is swordfish" from "the password is missing", where the value has no digit or sign to go by.

There is no dictionary here. It goes by English grammar: the word must end its clause, and not look like a description.
"""

import re

_STATES = re.compile(r"(?i) (?:is|was):? (?:now |still )?")
_CHANGED = re.compile(
    r"(?i)\b(?:changed|set|reset|rotated|updated) (?:the|my|our|his|her|their|its) (?:[\w-]+ ){0,3}\Z"
)
_SUPPOSING = re.compile(
    r"(?i)\b(?:an?|any|each|every|no|if|unless|whether|when|once|until|what|where|which) (?:[\w'-]+ ){0,3}\Z"
)
_CLAUSE_END = re.compile(r"[.,;!)]*(?:[ \t]*(?:[\r\n\"'(—–]|\\n|\Z)| (?:and|but|so|btw|now|for|-) )|[.,;!)]+ ")
_WORDS = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)*")
# How adjectives, participles, adverbs and abstract nouns end or begin.
_DESCRIBING = re.compile(
    r".*(?:ed|ing|ly|[ai]ble|ive|al|ous|[ae]nt|ic|ful|less|[ao]ry|ate|ete|[st]ion|ment|ness|ity|[ae]nce|est|ward|where"
    r"|one|case|text|proof|safe|free|like|only|long)|(?:un|non|in|im|mis|re|pre|auto|case|per)-.*|(?:un|in|mis)[a-z]+"
    r"|one-time|(?:server|client)-side"
)
_LINKING = re.compile("an?|and|as|at|by|for|from|in|is|no[nt]?|off?|on|or|out|per|the|too?|up")
_ORDINARY = re.compile(
    "access|after|again|almost|already|alright|always|another|anyway|bcrypt|before|behind|below|better|beyond"
    "|bitwarden|bottleneck|broken|bypass|change|characters|chosen|clear|common|complex|confirm|continue|correct"
    "|corrupt|crap|culprit|custom|default|defunct|digits|distinct|downstream|easier|either|eleven|empty|enough|entropy"
    "|exact|expire|expiry|explicit|faulty|fifteen|forbidden|forgotten|format|former|fourteen|garbage|gibberish|harder"
    "|hidden|higher|however|implicit|itself|junk|keepass|keychain|known|larger|lastpass|latter|legacy|length|lengthy"
    "|letters|longer|lower|match|neither|nonsense|numbers|obscure|offline|okay|online|opaque|other|outside|overdue"
    "|overkill|overwritten|perhaps|plain|policy|problem|proper|random|rather|ready|remain|remote|rewritten|right"
    "|robust|rubbish|scrypt|secure|shorter|shown|similar|simple|simpler|single|sixteen|smaller|stale|standard"
    "|stolen|storage|strange|strength|strict|strong|stronger|stupid|suspect|symbols|taken|theirs|therefore|thirteen"
    "|though|thrown|tricky|twelve|upper|upstream|username|vault|verify|weaker|weird|whatever|withheld|within|written"
    "|wrong|yours"
)


def is_plain_password(text: str, name_at: int, verb: str, start: int, end: int) -> bool:
    """`text[start:end]` follows the word for a password at `name_at`, and the `verb`."""
    value, before = text[start:end].rstrip("!").lower(), text[max(0, name_at - 60) : name_at]
    if not (_STATES.fullmatch(verb) or (verb == " to " and _CHANGED.search(before))) or _SUPPOSING.search(before):
        return False
    if not _WORDS.fullmatch(value) or not (text[start - 1] == "`" or _CLAUSE_END.match(text, end)):
        return False
    words = value.split("-")
    is_ordinary = _DESCRIBING.fullmatch(value) or _ORDINARY.fullmatch(words[0]) or _ORDINARY.fullmatch(words[-1])
    return not (is_ordinary or any(map(_LINKING.fullmatch, words)))
