"""Finds the names of companies and institutions, by the legal form that ends them."""

import regex

_FORMS = (
    r"Ltd|Limited|LLC|L\.L\.C|LLP|LP|Pty|Inc|Incorporated|Corp|Corporation|Company|Co|[Pp]lc|PLC|Co-?operative|Foundation|"
    r"Association|University|Institute|GmbH|AG|KG|SE|e\.V|B\.?V|N\.?V|S\.?A\.?S|S\.?A|S\.?L|S\.?A\.?R\.?L|S\.[pr]\.[Al]|"
    r"Ltda|AB|AS|A/S|ApS|Oy|K\.K"
)
_WORD = r"\p{Lu}[\w'’&-]{0,40}"
_NAME = regex.compile(
    rf"(?<![\w'’&-])(?P<name>{_WORD}(?: (?:& )?{_WORD}){{0,5}}),? (?P<form>{_FORMS})\b(?![-'’]| \p{{Lu}}\p{{Ll}})"
)
_HAS_FORM = regex.compile(rf" (?:{_FORMS})\b")
_INNER_FORMS = regex.compile(rf"(?: (?:& )?(?:{_FORMS}))+$")
_LEAD = regex.compile(
    r"(?:(?:The|An?|This|That|Each|Any|No|If|When|Where|Between|By|And|From|To|For|With|Neither|Either|Both|Whereas|"
    r"Der|Die|Zwischen|Entre|La|Le|El)(?: |$))+",
    regex.IGNORECASE,
)
_ARTICLE = regex.compile(r"\b(?:the|an?|any|each) $")
_IS_ALSO_A_WORD = ("Company", "Corporation", "Limited", "Association", "AS", "SE")


def organisations(text: str) -> dict[str, str]:
    """Each name as it is first written, by a key under which "ACME Ltd" and "Acme Limited" are the same."""
    found: dict[str, str] = {}
    text = text.replace("\xa0", " ")
    for match in _NAME.finditer(text) if _HAS_FORM.search(text) else ():
        lead = _LEAD.match(match["name"])
        name = match["name"][lead.end() if lead else 0 :]
        has_article = lead or _ARTICLE.search(text, max(match.start() - 6, 0), match.start())
        # "The Group Company" is a defined term, and capitals hide what is a name in "PROVIDED AS IS".
        is_doubtful = match["form"] in _IS_ALSO_A_WORD and (name.isupper() or (has_article and " " not in name))
        if name and not is_doubtful:
            key = _INNER_FORMS.sub("", name).casefold()
            found.setdefault(key, match[0][lead.end() if lead else 0 :])
    return found
