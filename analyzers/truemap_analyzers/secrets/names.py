"""Judges from a name and its value whether the value is a secret."""

import re
from enum import IntEnum
from functools import lru_cache


class Secrecy(IntEnum):
    """How surely a name stands for a secret."""

    NONE = 0
    POSSIBLE = 1
    """`key`, `auth`, `PASSWORD_ADMIN`: only a value that looks like a secret is masked."""
    LIKELY = 2
    """`token`: in code it may be a parser's token, so short values stay."""
    SURE = 3


NAME_STEMS = (
    *(rb"p(?:ass|w)", rb"k(?:ey|(?<=tok)en|(?<=cook)ie)", rb"cre(?:d|(?<=secre)t)"),
    *(rb"auth", rb"salt"),
)
"""Every secret name holds pass, pw, key, token, cookie, cred, secret, auth or salt. Each pattern
takes one pass over a file, so stems that share a rare letter start from that."""

_WORD = re.compile(rb"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_QUALIFIER = (
    rb"(?: (?:value|data|base|b|hex|str|string|hash|plain|raw|old|new|prod|production|dev"
    rb"|staging|test|live|v|primary|secondary|fallbacks))*"
)
_KEY_KIND = (
    rb"(?:api|secret|private|priv|access|account|signing|encryption|master|license|client|auth"
    rb"|app|shared|hmac|jwt|subscription)"
)
_TOKEN_KIND = rb"(?:api|auth|access|refresh|bearer|bot|session|secret|private|oauth)"
_DESCRIPTION = (
    rb"(?:file|path|dir|name|id|ref|arn|url|uri|endpoint|field|header|type|label|class|algo|hash"
    rb"|encod|format|pattern|re\b|regex|chars|prefix|version|var|env|time|exp|re(?:set|quest))"
)
_NAMES = {
    Secrecy.SURE: rb"pass ?(?:word|wd|phrase|code)s?|secret|(?:require|master|ssh|store|key|db)pass"
    rb"|\w (?:pass|pwd|pw)|masterauth| %b ?keys?| %b ?tokens?" % (_KEY_KIND, _TOKEN_KIND),
    Secrecy.LIKELY: rb" (?:(?:github|slack|npm)?token|pwd|pw|pass|credentials?|authorization)",
    Secrecy.POSSIBLE: rb" (?:keys?|auth|salt|tokens|secrets|creds|cookie)"
    rb"| (?:password|secret|token|api key)(?: (?!%b)\w+){1,3}" % _DESCRIPTION,
}
_ENDINGS = {
    secrecy: re.compile(rb"(?:%b)%b$" % (ending, _QUALIFIER)) for secrecy, ending in _NAMES.items()
}
_ABOUT_A_SECRET = re.compile(
    rb"^ (?:is|has|use|show|hide|err|error|invalid|missing|existing|forgot|require|allow) "
    rb"| (?:public|pub|first|second|next|page|cache) (?:key|pass|token)$"
)
_NUMBER = re.compile(rb"[-+]?(?:\d[\d_]*\.?\d*(?:m?s|[mhd])?|0x[\da-fA-F]{1,8})")
_NO_SECRET = re.compile(
    rb"(?i)\W*|true|false|yes|no|on|off|null|none|nil|undefined|required|optional|read|write"
    rb"|inherit|include|omit|same-origin|bearer|basic|str|string|bytes|int|bool|boolean|any"
    rb"|x+|\d{1,3}|[~^<>=]*v?\d+\.[\d.x*]+(?:-[a-z]+[.\d]*)?|(?:workspace|catalog|npm):.*"
    rb"|[\w@/-]+@\d+\.\d+\.\d\S*|WITHHELD.*"
)
_REFERENCE = re.compile(
    rb"\$\{[^}]|\{\{.{0,200}\}\}|\{%|<%|^\{\w*\}$|\\\(\w"
    rb"|%\(\w+\)s|^\$\(.*\)$|^\$(?:env:)?(?:[A-Z_][A-Z\d_]*|[a-z_][a-zA-Z_]*|\d)$|^%\w+%$"
    rb"|^\$\w+/[\w./-]+$|^%[sqvdr]$|^<[\w -]+>$|^@[\w.]+@$|^%env\(|^__\w+__$"
    rb"|^(?:op|vault|env|file|arn|secretsmanager|ssm):|^(?:\.{1,2}|~)/[\w./-]+$"
    rb"|^/(?:run|etc|var|path|home|opt|usr|tmp)/[\w./-]+$|^[\w./-]+\.(?:pem|key|json|txt|crt)$"
    rb"|^https?://[^@?]*$"
)
_FORMAT_FIELD = re.compile(rb"\{\$?(?:[A-Za-z_][\w.\[\]'\"()!:]{0,80}|\d?)\}")
_EXPRESSION = re.compile(
    rb"(?:await |new )?(?:[a-z_][\w.:]*|[A-Z][A-Za-z_.:]*)"
    rb"(?:\(|\[['\"\w]*(?:\]|$))(?:.*[)\]'\",(])?;?$"
    rb"|(?:var|local|data|module|self|this|os|process|env|settings|config|secrets|args|request)\."
    rb"|[a-z_.]+\.[a-z_]*(?i:pass_?word|secret|token|key)$|[a-z_]+\.[a-z_]\w*\("
)
_SENTENCE = re.compile(
    rb"[A-Z\x80-\xff][^\d]* [^\dA-Z][^\d]*[.:?!]|(?=[A-Z].* ).*\b(?i:password|token)\b.*"
)
_TELLING = re.compile(rb"_KEY$|(?i:password|secret|token|api_?key)")
_BASE64 = re.compile(rb"(?=.*[a-z][A-Z])(?:[A-Za-z0-9+/=]{4}){3,}")
_WORD_WITH_DIGIT = re.compile(rb"(?=.*\d)(?=.*[A-Za-z])\S{8,}")
_RANDOM = re.compile(rb"(?=.*\d.*\d)(?=.*[A-Za-z])(?=.*[A-Za-z\d]{10})[\w+/=.:$@!#%^&*~-]{16,}")


@lru_cache(maxsize=4096)
def secrecy_of(name: bytes) -> Secrecy:
    """Judge a name by its last words: `db_password` is a secret, and `password_file` is not."""
    words = b" " + b" ".join(_WORD.findall(name)).lower()
    if _ABOUT_A_SECRET.search(words):
        return Secrecy.NONE
    return next((each for each, ending in _ENDINGS.items() if ending.search(words)), Secrecy.NONE)


def is_secret(name: bytes, value: bytes, *, quoted: bool, in_code: bool) -> bool:
    """Whether a value is a secret: not a number, a boolean, a reference to one or a message."""
    value, secrecy = value[:300].strip(), secrecy_of(name)
    if is_placeholder(value, in_code=in_code) or _SENTENCE.fullmatch(value):
        return False
    if not quoted and (_NUMBER.fullmatch(value) or _EXPRESSION.match(value)):
        return False
    if _letters(name).endswith(_letters(value)) and not re.search(rb"[^A-Za-z_. -]", value):
        return False
    if secrecy == Secrecy.LIKELY and in_code:
        return len(value) >= (5 if re.search(rb"\d", value) else 8) and b" " not in value
    if secrecy == Secrecy.POSSIBLE:
        if name.lower() == b"auth" and _BASE64.fullmatch(value):
            return True
        is_telling = _TELLING.search(name) and (not in_code or len(re.findall(rb"\d", value)) > 2)
        return bool((_WORD_WITH_DIGIT if is_telling else _RANDOM).fullmatch(value[:80]))
    return secrecy != Secrecy.NONE


def is_placeholder(value: bytes, *, in_code: bool = True) -> bool:
    """Whether a value is a placeholder and not a real secret.

    In code `a{b}` is a format string, and in settings a value such as `{bcrypt}...`.
    """
    is_format = in_code and _FORMAT_FIELD.search(value)
    return bool(is_format or _NO_SECRET.fullmatch(value) or _REFERENCE.search(value))


def is_secret_member(key: bytes, value: bytes) -> bool:
    """Whether an entry of a table with a secret name, such as `api_keys`, is a secret."""
    if re.search(rb"(?i)%b|key$|source|target|user|host|image" % _DESCRIPTION, key):
        return False
    return bool(_WORD_WITH_DIGIT.fullmatch(value[:80])) and is_secret(
        b"secret", value, quoted=False, in_code=False
    )


def _letters(text: bytes) -> bytes:
    return re.sub(rb"[^a-z]", b"", text.lower())
