"""Finds secrets by their format: API tokens, private keys and passwords in URLs."""

import re
from collections.abc import Iterator

from truemap_analyzers.secrets.names import is_placeholder

Span = tuple[int, int]

_WORD_BYTES = bytes(97 if re.match(rb"[\w-]", bytes([each])) else 32 for each in range(256))
_LONG_WORD = re.compile(b"a" * 20 + b"+")
_TOKEN = re.compile(
    rb"""(?x) (?:(?<=\\)[nt])? (
      (?:gh[pousr]_|npm_|hf_|gsk_|r8_|whsec_|shp(?:at|ss|ca|pa)_|do[opr]_v1_|lin_api_|sbp_|ntn_)
        [A-Za-z0-9]{20,}
    | (?:[sr]k_(?:live|test)_)[A-Za-z0-9]{10,}
    | (?:github_pat_|gl(?:pat|rt|dt|ptt)-|xox[abeprs]-|xapp-|AIza|GOCSPX-|pypi-Ag|dckr_pat_
        |AGE-SECRET-KEY-1|sq0(?:atp|csp)-|glsa_|PMAK-|sk-(?:ant|proj)-)[\w-]{14,}
    | (?:sk-|xai-)(?=[\w-]{0,60}[A-Za-z0-9]{16})[\w-]{20,}
    | (?:AKIA|ASIA)[A-Z0-9]{16,}
    | (?:SK|key-|dapi)[0-9a-f]{32}\b
    | eyJ[\w-]{10,}+\.[\w-]{2,}+\.[\w-]*
    | (?:(?<=\bSG\.)|(?<=\bya29\.)|(?<=\bhv[sb]\.))(?=[\w-]{0,60}\d)[\w.-]{20,}
    | (?<=\d{8}:)AA[\w-]{30,}
    | LS0tLS1CRUdJTi(?:BQUklW|BSU0Eg|BFQyBQ|BPUEVO)[\w+/=]+  # A private key in Base64
    )"""
)
_PASSWORD = rb"""([^\s"'`<>\\]{1,200})"""
_IN_CONTEXT = [
    (hint, re.compile(pattern))
    for hint, pattern in (
        (b"@", rb"""://[^\s:/"'`]{0,100}:([^\s/"'`<>\\]{1,200})@(?=[\w$\[{%/<])"""),
        (b"@", rb"""://[\w.-]{0,100}:(?!\d+/|\$)([^\s@"'`<>\\]{1,200})@[\w.-]+[:/]"""),
        (b"@", rb"://([A-Za-z0-9_-]{20,200})@"),
        (b"@tcp(", rb"""\w:([^\s"'`:]{1,200})@tcp\("""),
        (b"jdbc:oracle:", rb"jdbc:oracle:\w+:\w+/%b@" % _PASSWORD),
        (b"hooks.slack.com", rb"hooks\.slack\.com/\w+/([\w/]{20,})"),
        (b"/api/webhooks/", rb"/api/webhooks/\d+/([\w-]{20,})"),
        (b"Bearer ", rb"Bearer (?=[\w.~+/-]{0,60}\d)([\w.~+/-]{12,}=*)"),
        (b"sig=", rb"[?&;]sig=([\w%+/=]{16,})"),
        (b"Signature=", rb"-Signature=([\w%+/=]{16,})"),
        (b"curl ", rb"""curl\s(?:.|\\\n){0,200}?(?:-u|--user) ["']?[\w.@-]+:%b""" % _PASSWORD),
        (b"mysql", rb"""mysql\w* .{0,200}?(?<= )-p["']?%b""" % _PASSWORD),
        (b"sshpass ", rb"""sshpass -p ?["']?%b""" % _PASSWORD),
        (b" login ", rb"""(?:docker|az) login .{0,200}?(?<= )-p ["']?%b""" % _PASSWORD),
        (b" login ", rb" login \S{1,100} password %b" % _PASSWORD),
        (b"auth=(", rb"""auth=\(["'][^"'\n]{1,100}["'], ?["']%b["']""" % _PASSWORD),
        (b"IDENTIFIED ", rb"IDENTIFIED (?:WITH \w+ )?BY '%b'" % _PASSWORD),
    )
]
_HINTS = {hint for hint, _ in _IN_CONTEXT}
_KEY_HEADER = re.compile(rb"PRIVATE KEY(?: BLOCK)? ?-{4,5}")
_KEY_LINE = re.compile(
    rb"""(?:\\+[nr]|[\s"'`,+.#>*]|//(?=\s)"""
    rb"""|(?:Proc-Type|DEK-Info|Version|Comment): [\w, .-]*+){0,200}?"""
    rb"((?:[A-Za-z0-9+/=]|\\/){4,})(?=[\n\\\"'`<-]| [A-Za-z0-9+/=]{16}| -|$)"
)


def shaped_secrets(source: bytes) -> Iterator[Span]:
    # Trying every shape at every byte would be slow, and each token is a long word.
    end = 0
    for word in _LONG_WORD.finditer(source.translate(_WORD_BYTES)):
        if word.start() >= end and (token := _TOKEN.match(source, word.start())):
            end = token.end()
            yield token.span(1)
    held = set(filter(source.__contains__, _HINTS))
    for hint, pattern in _IN_CONTEXT if held else ():
        for match in pattern.finditer(source) if hint in held else ():
            if not is_placeholder(match[1]):
                yield match.span(1)
    for header in _KEY_HEADER.finditer(source):
        if b"BEGIN" in source[max(0, header.start() - 30) : header.start()]:
            yield from _key_lines(source, header.end())


def _key_lines(source: bytes, position: int) -> Iterator[Span]:
    """The Base64 lines of a key, each as its own span, so that the quotes between them stay."""
    while line := _KEY_LINE.match(source, position):
        yield line.span(1)
        position = line.end()
