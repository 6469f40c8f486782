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
)
_LINKING = re.compile("an?|and|as|at|by|for|from|in|is|no[nt]?|off?|on|or|out|per|the|too?|up")
_ORDINARY = re.compile(
    "access|after|again|alright|always|another|anyway|before|behind|below|better|bitwarden|broken|bypass|chosen|clear"
    "|common|complex|confirm|continue|correct|crap|default|easier|empty|enough|exact|expiry|faulty|forgotten|garbage"
    "|gibberish|harder|hidden|higher|itself|junk|keepass|keychain|known|larger|lastpass|longer|lower|match|nonsense"
    "|okay|opaque|other|outside|overkill|overwritten|plain|problem|proper|random|ready|right|robust|rubbish|secure"
    "|shorter|shown|similar|simple|simpler|single|smaller|stale|standard|stolen|strict|stronger|suspect|taken|theirs"
    "|thrown|tricky|upper|username|vault|verify|weaker|weird|withheld|written|wrong|yours"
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
