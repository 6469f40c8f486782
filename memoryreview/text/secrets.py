"""Finds keys, tokens and passwords in text, and masks them.

Every transcript passes through here, so no pattern walks a whole text: substring searches find the few places worth a
look, and patterns are tried only there.
"""

import re
import string
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from memoryreview.text.plain_passwords import is_plain_password

MASK = "[secret removed]"


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


_Finder = Callable[[str, int, list[Secret]], int]
"""Looks at one place in a text, adds what it finds to the list, and says where to search on."""

# Keys that show what they are. Each begins with at least as many key characters in a row as _LONG_RUN.
_KEY_SHAPES = {
    "Anthropic key": r"sk-ant-[\w-]{16,}",
    "OpenAI key": r"sk-(?:(?:proj|svcacct|admin)-[\w-]{20,}|[A-Za-z0-9]{20,})",
    "API key": r"sk-[a-z0-9-]{1,12}-[A-Za-z0-9]{24,}|(?:gsk_|xai-|pplx-|r8_|lin_api_|ntn_|sbp_)[A-Za-z0-9]{32,}",
    "AWS access key": r"A(?:KI|SI|BI|CC)A[A-Z0-9]{16}\b",
    "GitHub token": r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,}",
    "GitLab token": r"gl(?:pat|dt|rt|ptt|cbt|oas)-[\w-]{20,}(?:\.\w\w\.\w+)?",
    "Slack token": r"x(?:ox[a-z]|app)-\d[\w-]{14,}",
    "Stripe key": r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}",
    "Google key": r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w.-]{20,}",
    "npm token": r"npm_[A-Za-z0-9]{30,}",
    "PyPI token": r"pypi-Ag[\w-]{30,}",
    "Hugging Face token": r"hf_[A-Za-z0-9]{30,}",
    "SendGrid key": r"SG\.[\w-]{16,}\.[\w-]{16,}",
    "DigitalOcean token": r"do[opr]_v1_[a-f0-9]{40,}",
    "Docker token": r"dckr_pat_[\w-]{20,}",
    "Shopify token": r"shp(?:at|ca|pa|ss)_[a-f0-9]{32,}",
    "Vault token": r"hv[sb]\.[\w-]{24,}",
    "age key": r"AGE-SECRET-KEY-1[A-Z0-9]{50,}",
    "memoryreview key": r"mrk_[\w-]{40,}",
    "JSON web token": r"(?<![_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w.-]*[\w-]",
}
# A key may follow an escaped line break or a percent-encoded sign, which end in a letter or digit themselves.
_KEY = re.compile(
    rf"(?=[sgxprlnAwGyhSdme])(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%\w\w))(?:{'|'.join(_KEY_SHAPES.values())})", re.ASCII
)
_KEY_CHARACTERS = (string.ascii_letters + string.digits + "_-.").encode()
_RUNS = bytes(ord("x" if byte in _KEY_CHARACTERS else " ") for byte in range(256))
_LONG_RUN = b"x" * 20

_BREAK = r"(?:\s|\\+[nr])"
_PRIVATE_KEY = re.compile(
    r"(?P<value>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:"
    # With its end in sight, whatever lies between goes too: line numbers, quotes, comment signs.
    r"(?=(?:(?!-----).){0,300}?[A-Za-z0-9+/]{16})(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{1,50}-----"
    rf"|(?:{_BREAK}*+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,100}}"
    r"|(?:\d+[→\t]|[>#+-] ?)?[A-Za-z0-9+/=]{16,}+))++"
    rf"(?:{_BREAK}++[A-Za-z0-9+/=]++(?![ \t]\w))?))",
    re.DOTALL,
)
_URL_SECRET = re.compile(
    r"://(?:(?P<webhook>hooks\.slack\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/webhooks/)"
    r"|[^\s:/?#\"'<>]{0,200}+:)(?P<value>(?(webhook)[\w/-]{20,}|[^\s/\"'<>]{1,500}(?=@[\w\[$<{])))"
)
_HEADER = r"(?:\\?[\"']\]?)?[ \t]{0,9}[:=][ \t]{0,9}(?:\\?[\"'])?"
_CREDENTIAL = r"(?P<value>[A-Za-z0-9_~+/.:|-]{8,}+=*+[(\[]?)"
_AUTHORIZATION = re.compile(rf"(?i:authorization{_HEADER}(?:[a-z-]{{3,12}} +)?){_CREDENTIAL}")
_BEARER = re.compile(rf"(?i:bearer) +{_CREDENTIAL}")
_COOKIE = re.compile(
    rf"(?i:cookie){_HEADER}(?P<value>[\w.-]{{1,99}}=[^\s\"'\\;]*+(?:; ?[\w.-]{{1,99}}=[^\s\"'\\;]*+)*+)"
)
_CURL_USER = re.compile(r"curl [^\n]{0,200}?(?<= )(?:-u ?|--user[ =])[\"']?[^\s:]{1,99}:(?P<value>[^\s\"']++)")
_MYSQL_PASSWORD = re.compile(r"mysql\w{0,5} [^\n|;&]{0,200}?(?<= )-p[\"']?(?P<value>[^\s\"'`]++)")

# A bare value ends at a space, a quote, an escaped line break, or the next pair of a query or connection string.
_VALUE = (
    r"(?:(?P<quote>\\?[\"'`])(?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\n]))++)(?P=quote)|(?:\\?[\"'`“„«「])?"
    r"(?P<bare>(?:(?![&;,][\w ]{1,30}=|\\[nr\"']|</|\)\]\()[^\s\"'`“”»\u3000-\u9fff\uff00-\uffef])++))"
)
_PASSWORD_WORD = r"pass(?:word|wd|phrase|code|wort)|kennwort|contrase[ñn]a|парол[ьяе]м?|密[码碼]|口令|パスワード"
_NAME = (
    rf"(?i:(?P<password>{_PASSWORD_WORD}|(?<=[_.-])pwd|(?<![a-z])pwd|(?<=[a-z]_)pass|(?<=[\"'])pass(?=[\"']))"
    r"|(?P<key>secret(?! removed\])|(?:(?<=api)|(?<=(?:api|app)[_ -])"
    r"|(?<=secret|access)|(?<=(?:secret|access|master)[_ -])"
    r"|(?<=account|private)|(?<=(?:private|signing|license)[_-])|(?<=encryption[_-]))key"
    r"|(?:(?<=(?:api|bot)[_-])|(?<=auth)|(?<=auth[_-])|(?<=access)|(?<=access[_-])|(?<=refresh[_-]))token"
    r"|(?-i:TOKEN(?==)))"
    r"|token|(?-i:(?<=_)KEY)|clave|токен|密钥|令牌|トークン)"
    r"(?i:_?\d{1,2}|_(?:base|prod|production|staging|live|dev|old|new))?"
)
_NAMED = re.compile(_NAME + r"\Z")
_NAME_THEN_SIGN = re.compile(_NAME + r"(?![A-Za-z_.,)(\n])")
_ASSIGNMENT = re.compile(
    _NAME + r"(?:\\?[\"']\]?|\*\*|`)?(?P<sign>(?:: ?(?:str|string))?[ \t]{0,40}(?::=|=>|[:=：＝])(?![:=])"
    r"(?:\*\* )?[ \t]{0,40}|>(?=[^<\s]{1,200}</))" + _VALUE
)
_OPTION = re.compile(_NAME + r"(?P<sign> )(?!-)" + _VALUE)
_OPTION_START = re.compile(r"(?<![\w-])--?[\w-]*\Z")
_VERB = (
    r"(?P<verb> (?:is|was|to|ist|lautet|war|es|era|это|[—–-]):? (?:(?:now|still|jetzt|ahora|теперь) )?"
    r"|: | ?(?:是|[为為]|改[为成]|[はがを])[:：、]? ?)"
)
_SENTENCES = [
    re.compile(rf"{_NAME}(?i:{link})(?P<sign>){_VALUE}")
    for link in (
        _VERB,
        r" (?:for|of|to|on|für|von|vom|zu[mr]|del?|para|от|для|к)(?: [\w.@/`'-]{1,40}){1,6}?" + _VERB,
        r"(?P<verb>)(?: [а-яё]{1,20}){0,5}(?::| \|)? ",
    )
]

_PLACEHOLDER = re.compile(
    r"(?i)\[secret|\$\{|\{\w+\}|\*{3}|x{6}|\.{3}|[…•]|placeholder|redacted|change[_-]?me|[_-]here\Z"
    r"|(?<![a-z])(?:your|dummy|example)(?![a-z\d])"
)
_REFERENCE = re.compile(
    r"\$\(|\{\{|#\{|%\(|\$env:|(?:<.*>|<[a-z]+|\{.*\}|\[.*\]|%\w+%?|\$(?:[A-Z_\d]+|[a-z_]+(?:[A-Z][a-z]+)*))\Z"
    r"|(?:op|vault|https?)://|(?:[~.]{1,2}|/[a-z]+|/Users)(?:/|\Z)|[A-Z]:\\|process\.env|os\.environ"
)
_NOT_A_VALUE = re.compile(
    r"(?i:x+|\W+|n/a|none|null|nil|true|false|undefined|unknown|empty|unset|required|optional|hidden|masked|missing|todo"
    r"|string\??|text|bytes|bool|boolean|flag|options?|argument|number|object|varchar|value|pass|passwd|password|secret|token|(?:api.?)?key|[a-z]{3,}ed"
    r"|(?:base|sha|utf|aes|argon|pbkdf|md|oauth)-?\d{1,3}(?:-?[a-z]+)?|1password|\d{1,3}\+?-[a-z-]+)"
    r"|[A-Z][A-Z\d]*(?:_[A-Z\d]+)*_[A-Z]+"
)
_CODE = re.compile(
    r"[(\[{]|(?!.+[!@#]\w|[A-Za-z]+\d[a-z]+\.)[&*!$@]?[A-Za-z_][\w.:?>-]*(?:[(\[<]|\.[A-Za-z_]+\d?!?\Z)|[a-z]+(?:_[a-z]+\d?)+\Z"
)
_ABOUT_SECRETS = re.compile(r"(?i)pass|pwd|secret|token|key")
_LINE_END = re.compile(r"[ \t]*(?:[\r\n#`\"']|\\n|--?[a-z]|[&|]|\Z)")


def find_secrets(text: str) -> list[Secret]:
    """In order, and never overlapping."""
    if len(text) < 8:
        return []
    # One byte for each character, so that offsets carry over.
    narrow = text.encode("ascii", "replace").lower()
    found = _keys(text, narrow.translate(_RUNS))
    # For a short text, one pattern is quicker than many searches.
    for cue, finder in _CUES if len(narrow) > 200 or _ANY_CUE.search(narrow) else ():
        position = narrow.find(cue)
        while position >= 0:
            position = narrow.find(cue, finder(text, position, found))
    if not text.isascii():
        for word in (word for letter, words in _OTHER_SCRIPTS.items() if letter in text for word in words):
            position = text.find(word)
            while position >= 0:
                position = text.find(word, _named_value(text, position, found))
    return _merged(found) if found else found


def mask(text: str) -> str:
    # Masking one secret can lay bare the start of another that was glued to it.
    for _ in range(3):
        if not (secrets := find_secrets(text)):
            break
        starts = [0, *(secret.end for secret in secrets)]
        ends = [*(secret.start for secret in secrets), len(text)]
        text = MASK.join(text[start:end] for start, end in zip(starts, ends, strict=True))
    return text


def is_secret_field(name: str, value: str) -> bool:
    """Whether a field's name marks its whole value as secret, as in `{"password": ...}`."""
    named = _secret_name(name[-40:])
    return named is not None and _is_literal_secret(named, value)


@lru_cache(maxsize=1024)
def _secret_name(name: str) -> re.Match[str] | None:
    return _NAMED.search(name)


def _keys(text: str, runs: bytes) -> list[Secret]:
    found = []
    start = runs.find(_LONG_RUN)
    while start >= 0:
        end = runs.find(b" ", start) % (len(runs) + 1)  # Not found is -1, which becomes the text's end.
        for key in _KEY.finditer(text, start, end):
            if not _PLACEHOLDER.search(key[0]):
                kind = next(kind for kind, shape in _KEY_SHAPES.items() if re.match(shape, key[0]))
                found.append(Secret(*key.span(), kind))
        start = runs.find(_LONG_RUN, end)
    return found


def _is_stand_in(value: str) -> bool:
    return bool(_NOT_A_VALUE.fullmatch(value) or _REFERENCE.match(value) or _PLACEHOLDER.search(value))


def _is_mixed(value: str) -> bool:
    """Words and names are not: they lack digits and signs, and change case seldom."""
    return bool(re.search(r"\d|[!@#$%^&*+=~]", value)) or len(re.findall("[a-z][A-Z]", value)) * 5 > len(value)


def _is_credential(value: str) -> bool:
    return _is_mixed(value) and not _CODE.match(value)


def _is_literal_secret(name: re.Match[str], value: str) -> bool:
    if _is_stand_in(value):
        return False
    is_one_word = len(value.split()) == 1
    if name["password"]:
        return len(value) >= 4 and (is_one_word or not re.search("(?i)password|[.:?]$", value))
    if name["key"]:
        return len(value) >= 8 and is_one_word and not re.fullmatch("[a-z]+_(?:token|key|secret)", value)
    return len(value) >= 12 and is_one_word and _is_mixed(value) and not _CODE.match(value)


def _is_bare_secret(match: re.Match[str], value: str) -> bool:
    """Without quotes a value may as well be code, or the next word of a sentence."""
    if not _is_literal_secret(match, value):
        return False
    is_variable = match["sign"] == "=" and match[0][0].isupper()
    if _CODE.match(value):
        # `PASSWORD=a.b` is how a shell or an env file writes a literal.
        return (
            is_variable and bool(match["password"]) and not re.search(r"(?i)pass|pwd|env|config|[(\[][\"']?\Z", value)
        )
    if not match["sign"]:
        if not match["password"]:
            return _is_mixed(value) and not value.isdigit()
        if len(value) < 6:
            return False
        if _is_mixed(value.rstrip("!*")) or value.count("-") >= 3:
            return True
        start = match.start("quoted" if match["quoted"] else "bare")
        return is_plain_password(match.string, match.start(), match["verb"], start, start + len(value))
    if _is_mixed(value):
        # A type or an attribute, such as `Ed25519PrivateKey`.
        return bool(match["password"]) or not re.search(r"[a-z\d](?:Key|Token|Secret)(?:[A-Z][a-z]+)?\Z", value)
    # A plain word counts only as a setting: `PASSWORD=word`, or last in its line or option.
    if _ABOUT_SECRETS.search(value) or " =" in match["sign"] or match["sign"] == ":":
        return False
    if is_variable:
        return True
    is_last = _LINE_END.match(match.string, match.end()) and match["bare"] == value
    return bool(is_last and match["password"] and not re.fullmatch("(?:[A-Z][a-z]+){2,}", value))


def _named_value(text: str, position: int, found: list[Secret]) -> int:
    if not _NAME_THEN_SIGN.match(text, position):
        return position + 1
    if assignment := _ASSIGNMENT.match(text, position):
        matches: list[re.Match[str] | None] = [assignment]
    elif _OPTION_START.search(text, max(0, position - 30), position):
        matches = [_OPTION.match(text, position)]
    else:
        matches = [sentence.match(text, position) for sentence in _SENTENCES]
    resume = position + 1
    for match in filter(None, matches):
        if span := _secret_span(match):
            found.append(Secret(*span, "password" if match["password"] else "key or token"))
            return match.end()
        resume = max(resume, _after_harmless(match))
    return resume


def _secret_span(match: re.Match[str]) -> tuple[int, int] | None:
    if value := match["quoted"]:
        # In a sentence, quotes also set off names and terms.
        is_literal = match["sign"] or (
            match["quote"] != "`" and match["password"] and (match["verb"] or match["password"].isupper())
        )
        is_secret = _is_literal_secret if is_literal else _is_bare_secret
        return match.span("quoted") if is_secret(match, value) else None
    start, value = match.start("bare"), match["bare"].rstrip(".,;:)]}\\")
    return (start, start + len(value)) if _is_bare_secret(match, value) else None


def _finder(kind: str, pattern: re.Pattern[str], accepts: Callable[[str], bool] = bool) -> _Finder:
    def find(text: str, position: int, found: list[Secret]) -> int:
        if not (match := pattern.match(text, position)):
            return position + 1
        if not accepts(match["value"]) or (pattern is not _PRIVATE_KEY and _is_stand_in(match["value"])):
            return _after_harmless(match)
        found.append(Secret(*match.span("value"), kind))
        return match.end()

    return find


def _after_harmless(match: re.Match[str]) -> int:
    """A harmless value may hold a secret, but reading all of a long one again would take quadratic time."""
    return max(match.start() + 1, match.end() - 100)


def _merged(found: list[Secret]) -> list[Secret]:
    merged: list[Secret] = []
    # The sort is stable, so a vendor's name wins over a vaguer kind.
    for secret in sorted(found, key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, secret.end))
        else:
            merged.append(secret)
    return merged


_CUES: list[tuple[bytes, _Finder]] = [
    (b"-----begin", _finder("private key", _PRIVATE_KEY)),
    (b"://", _finder("password or token in a URL", _URL_SECRET)),
    (b"authorization", _finder("authorization header", _AUTHORIZATION, _is_credential)),
    (b"bearer ", _finder("bearer token", _BEARER, _is_credential)),
    (b"cookie", _finder("cookie", _COOKIE, lambda pairs: bool(re.search(r"=[^;]{8}", pairs)))),
    (b"curl ", _finder("password", _CURL_USER)),
    (b"mysql", _finder("password", _MYSQL_PASSWORD)),
    *(
        (cue, _named_value)
        for cue in (b"pass", b"pwd", b"secret", b"key", b"token", b"kennwort", b"contrase", b"clave")
    ),
]
_ANY_CUE = re.compile(b"|".join(cue for cue, _ in _CUES))
# Grouped by a letter that they share, because one letter is far quicker to look for.
_OTHER_SCRIPTS = {
    "о": ("парол", "Парол", "токен", "Токен"),
    "О": ("ПАРОЛ",),
    "密": ("密",),
    "令": ("口令", "令牌"),
    "ー": ("パスワード", "トークン"),
}
