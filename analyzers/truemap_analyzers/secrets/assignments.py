"""Finds values that are assigned to names such as `password`, in any format, by text.

A parser would miss what matters most: half-typed files, formats that have no grammar here, and
settings that are quoted inside other files.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from truemap_analyzers.secrets.names import NAME_STEMS, Secrecy, is_secret, secrecy_of
from truemap_analyzers.secrets.shapes import Span
from truemap_analyzers.secrets.tables import table_secrets
from truemap_analyzers.secrets.yaml_blocks import lines_below

Syntax = Literal["code", "settings", "shell", "prose"]
"""What a bare word is: in `code` a reference, in `settings` and `shell` a string, and in `prose`
either."""

MOST_SECRET_NAMES = 10_000

_STEMS = [
    re.compile(stem + rb"""[\w-]{0,24}+(?=[\\"'`\]:=<>(\[{*\n|?,]|[ \t]++[^\n])""")
    for stem in NAME_STEMS
]
_NAME_BYTES = bytes(each for each in range(256) if re.match(rb"[\w-]", bytes([each])))
_KIND_OF_KEY = re.compile(rb"(?:api|secret|access|private|license) $")
_QUOTE = rb"""(?:\\?["'`])"""
_TYPE = rb"\??: ?[\w&][\w'.<>\[\]|? ]{0,40}?| [\w\[\]*.]{1,20} |\[\w*\]| \{ get;[^}\n]{0,20}\}"
_LOOKUP = rb"[\w.:]{0,30}(?i:env|get|fetch|config)\w{0,12}[(\[]%b[\w.]+%b" % (_QUOTE, _QUOTE)
_FALLBACK = rb"(?:[)\]]? ?(?:\|\||\?\?|\?:|or\b)|\)\.unwrap_or\w*\((?:\|_?\|)?)"
_ASSIGNED = re.compile(
    rb"%b?\]?[ \t]*(?:(?:\|\||\?\?|[:?!=])?==?>?|<-)(?: \\\n)?\s{0,80}" % _QUOTE
    + rb"|%b[ \t]*:\s{0,80}" % _QUOTE
    + rb"""|:\n\s{1,80}(?=["'][^\n"']{1,500}["'](?:,|\s{0,80}\}))"""
    + rb"|\**[ \t]*:(?!:)(?:\*\*)?[ \t]*"
    + rb"|%b?%b\s{0,80}" % (_QUOTE, _FALLBACK)
)
_TYPED = re.compile(rb"(?:%b) *=(?=[ \n\"'])\s{0,80}(?=\S)" % _TYPE)
_WRAPPER = re.compile(
    rb"(?:(?:new )?(?:\[\]byte|(?:\w+\.)?(?:Secret\w*|String|Field|Some|sensitive|str|bytes)"
    rb"(?:::\w+)?|Buffer\.from)?\(\s{0,80}(?:default=)?){0,2}"
    rb"(?:(?:%b,(?: ?default=)?|(?:%b|process\.env\.\w+)%b)\s{0,80})?"
    % (_LOOKUP, _LOOKUP, _FALLBACK)
)
_STRING = re.compile(
    rb"""(?sx) (?:[bBrRuUfFL@]{1,2}|u8|r\#)? (?:
      \"\"\"(.{0,20000}?)\"\"\" | '''(.{0,20000}?)'''
    | "((?>(?:[^"\\\n]|\\.){0,20000}))" | '((?>(?:[^'\\\n]|\\.|''){0,20000}))'
    | `([^`]{0,5000})` | \\"((?>(?:[^"\\\n]|\\[^"\n]){0,20000}))\\" )"""
)
_WRAPPED_STRING = re.compile(rb"""(?s)"((?>(?:[^"\\]|\\.){0,5000}))"|'([^']{0,5000})'""")
_BETWEEN_STRINGS = re.compile(rb"\s|[,)]\s|\);?$|[+.%].*[+.,(]$")
_JOINED = re.compile(rb"[ \t]*[+.\\]\s{0,80}| *\n\s{0,80}\+ *| +")
_LISTED = re.compile(rb"\s{0,80},?\s{0,80}")
_LIST_OF_STRINGS = re.compile(rb"\[\s{0,80}(?=%b)" % _QUOTE)
_HEREDOC = re.compile(rb"""(?s)<<[-~<]?["']?(\w+)["']?\n((?:[^\n]{0,5000}+\n){1,200}?)[ \t]*\1\b""")
_SETTING_CALL = re.compile(
    rb"(?i)(?:env|get|set|put|define|fetch|config|header|\badd|insert|flag\.string)\w{0,12}\(\s*\\?[\"'][\w.:]*$"
)
_SECOND_ARGUMENT = re.compile(rb"%b,\s{0,80}(?:default ?= ?)?" % _QUOTE)
_PAIR_NAME = re.compile(rb"""(?i)(?:name|key|variable)\\?["']?\s*[:= ]\s*\\?["']?[\w.:/-]*$""")
_PAIR_VALUE = re.compile(
    rb"""%b?(?:\s{0,80}\{[^{}]{0,300}?\bdefault|,?\s{0,80}%b?(?i:(?:parameter)?value)%b?)"""
    rb"[ \t]*[:=][ \t]*" % (_QUOTE, _QUOTE, _QUOTE)
)
_VALUE_FIRST = re.compile(
    rb"""(?:[-{]\s*|<\w+ )["']?value["']? ?[:=] ?["']?([^\n"']+)["']?,?\s+"""
    rb"""["']?(?:name|key)["']? ?[:=] ?["']?[\w.]*$"""
)
_ELEMENT = re.compile(
    rb"""(?:["']?(?: [^<>\n]{0,100})?>(?:\s*<value>)?|</(?:key|name)>\s*<(?:string|value)>)"""
    rb"\s{0,80}(?:<!\[CDATA\[(.{1,5000}?)\]\]>|([^<>\n]{1,5000}?))\s{0,80}</"
)
_OPENS_LINE = re.compile(rb"""[ \t]*(?:[-#;] *)*(?:export +|set +)?["']?[\w.:/\[\]-]*""")
_YAML_PROPERTIES = re.compile(rb"(?:(?:&[\w-]+|!!\w+) +)*")
_BEFORE_COMMENT = re.compile(rb"(?>(?:[^\s,]|[ \t,]++(?![#\n]|\Z)|,(?=#))*)")
_BARE_WORD = re.compile(rb"""\$\{[^}\n]{0,200}\}|[^\s"'`;&,\\<)}|]{1,5000}""")
_SHELL_WORD = re.compile(rb"""\$\{[^}\n]{0,200}\}|\$\([^\n]{0,200}\)|[^\s"'`;]{1,5000}""")
_DEFAULT = re.compile(rb"\$\{[\w.-]+(?::[-=]?|-)([^?+}][^}]*)\}")
_OPEN_VARIABLE = re.compile(rb"\$\{[\w.]*$")
_NEXT_ARGUMENT = re.compile(rb"""["']?(?:, ?|\n *- )["']?([^\s"',\]-][^\s"',\]]{0,500})""")
_SCHEME = re.compile(rb"(?i:bearer|basic|token) +")
_SPACES = re.compile(rb"[ \t]+")
_STATED = re.compile(rb"`?(?: is:? | *\| *)")
_STRING_OR_COMMENT = re.compile(
    rb"""(?sx) \"\"\".*?(?:\"\"\"|\Z) | '''.*?(?:'''|\Z) | `[^`]*` | /\*.*?(?:\*/|\Z)
    | "(?>(?:[^"\\\n]|\\.)*)"? | (?<![&<])'(?>(?:[^'\\\n]|\\.)*)'? | (?://|\#\s)[^\n]*
    | <<[-~<]["']?([A-Z]+)\b.*?(?:\n\s*\1\b|\Z)"""
)


def assigned_secrets(source: bytes, syntax: Syntax) -> Iterator[Span]:
    """The spans of the values assigned to secret names.

    Past `MOST_SECRET_NAMES`, the whole file.
    """
    names = list(_secret_names(source))
    if sum(secrecy_of(name) > Secrecy.POSSIBLE for name, _ in names) > MOST_SECRET_NAMES:
        yield 0, len(source)
        return
    file, last = _File(source, syntax), (0, 0)
    for name, end in names:
        yield from table_secrets(source, name, end, in_code=syntax in ("code", "prose"))
        if not last[0] < end <= last[1]:
            for last in _Name(file, name, end).values():
                yield last


def _secret_names(source: bytes) -> Iterator[tuple[bytes, int]]:
    """Each secret name in a file with its end offset, in order."""
    lowered = source.lower()
    for end in sorted({match.end() for stem in _STEMS for match in stem.finditer(lowered)}):
        before = source[max(0, end - 60) : end]
        name = before[len(before.rstrip(_NAME_BYTES)) :]
        start = end - len(name)
        if source[start - 1 : start + 1] == b"\\n":
            name = name[1:]
        elif name.lower() == b"key" and (kind := _KIND_OF_KEY.search(lowered, start - 8, start)):
            name = source[kind.start() : end]
        if secrecy_of(name):
            yield name, end


class _File:
    def __init__(self, source: bytes, syntax: Syntax) -> None:
        self.source = source
        self.syntax = syntax
        self._texts: list[Span] = [(-1, -1)]
        self._later_texts = _STRING_OR_COMMENT.finditer(source)

    def end_of_text_around(self, position: int) -> int:
        """In code, where the string or comment around a position ends. Zero if there is none."""
        while self._texts[-1][0] < position and (text := next(self._later_texts, None)):
            self._texts.append(text.span())
        _, end = self._texts[bisect_right(self._texts, (position, 0)) - 1]
        return end if end > position else 0


class _Name:
    """One place where a secret name is written."""

    def __init__(self, file: _File, name: bytes, end: int) -> None:
        self._file = file
        self._source = file.source
        self._syntax = file.syntax
        self._name = name
        self._end = end
        start = end - len(name)
        self._before = file.source[max(0, start - 200) : start]
        self._line_before = self._before.rpartition(b"\n")[2]

    def values(self) -> Iterator[Span]:
        source, end, before = self._source, self._end, self._line_before
        if variable := _OPEN_VARIABLE.search(before[-60:]):
            start = end - len(self._name) - len(variable[0])
            if default := _DEFAULT.match(source, start, end + 500):
                yield from self._if_secret(*default.span(1), quoted=False)
        elif typed := self._typed_values():
            yield from typed
        elif assigned := _ASSIGNED.match(source, end):
            # In `shown ? "password" : "text"` the colon assigns nothing.
            if not before.endswith((b'? "', b"? '", b"? ")):
                yield from self._value_at(assigned.end())
        elif source.startswith((b"(", b"{"), end):
            is_declared = before.endswith(b"string ")
            if (
                self._name.lower().startswith((b"set", b"with"))
                or before[-1:] == b"."
                or is_declared
            ):
                yield from self._strings_at(end + 1) if self._is_setter() else ()
        elif (second := _SECOND_ARGUMENT.match(source, end)) and _SETTING_CALL.search(
            self._before[-60:]
        ):
            yield from self._strings_at(second.end())
        elif self._name.startswith(b"--") and (argument := _NEXT_ARGUMENT.match(source, end)):
            is_quoted = source[argument.start(1) - 1] in b"\"'"
            if self._syntax == "settings" or (is_quoted and b"(" not in before[-3:]):
                yield from self._if_secret(*argument.span(1), quoted=is_quoted)
        else:
            yield from self._paired()
            yield from self._after_a_space()

    def _typed_values(self) -> list[Span]:
        """As in `password: str = "x"`. In settings, all that follows the colon is the value."""
        typed = self._syntax in ("code", "prose") and _TYPED.match(self._source, self._end)
        wrapper = _WRAPPER.match(self._source, typed.end()) if typed else None
        if not wrapper:
            return []
        return list(self._strings_at(wrapper.end(), _LISTED if b"(" in wrapper[0] else _JOINED))

    def _is_setter(self) -> bool:
        return bool(re.fullmatch(rb"(?i)(?:set|with)\w+|password|api_?key|token", self._name))

    def _paired(self) -> Iterator[Span]:
        """As in `name: DB_PASSWORD` beside `value: ...`, and in XML."""
        is_named = bool(_PAIR_NAME.search(self._line_before[-60:]))
        if is_named and (pair := _PAIR_VALUE.match(self._source, self._end)):
            yield from self._value_at(pair.end())
        elif is_named and (first := _VALUE_FIRST.search(self._before)):
            offset = self._end - len(self._name) - len(self._before)
            yield from self._if_secret(offset + first.start(1), offset + first.end(1), quoted=False)
        elif (element := _ELEMENT.match(self._source, self._end)) and (
            (is_named and self._syntax == "settings")
            or re.search(rb"<(?:[\w.:]*|key>|name>[\w.]*)$", self._line_before)
        ):
            yield from self._if_secret(*element.span(element.lastindex or 0), quoted=False)

    def _after_a_space(self) -> Iterator[Span]:
        """As in `--password x`, `ENV PASSWORD x`, `requirepass x` and "the password is x"."""
        source, before = self._source, self._line_before.strip()
        stated = _STATED.match(source, self._end)
        if stated and secrecy_of(self._name) > Secrecy.POSSIBLE and self._syntax != "code":
            word = re.compile(rb"""[`"']?([^\s`"'|]{6,200})""").match(source, stated.end())
            if word and re.search(rb"[A-Za-z]\d|\d[A-Za-z]", word[1]):
                yield from self._if_secret(*word.span(1), quoted=False)
        elif space := _SPACES.match(source, self._end):
            position = space.end()
            is_option = self._name.startswith(b"--") or before == b"ENV"
            is_setting = self._syntax == "settings" and re.fullmatch(rb"(?:[\w.]+\.)?", before)
            is_keyword = self._name in (b"PASSWORD", b"Authorization") or (
                not before and secrecy_of(self._name) == Secrecy.SURE
            )
            if is_option or is_setting or is_keyword or before.endswith(b"define"):
                yield from self._strings_at(position)
            if (word := _SHELL_WORD.match(source, position)) and not word[0].startswith(b"-"):
                is_last = source[word.end() : word.end() + 1] in b"\n;"
                is_command = self._syntax in ("shell", "settings") or re.search(rb"\d", word[0])
                if (is_setting and is_last) or (is_option and is_command):
                    yield from self._if_secret(*word.span(), quoted=False)

    def _value_at(self, position: int) -> Iterator[Span]:
        source = self._source
        is_code = self._syntax in ("code", "prose")
        wrapper = (_WRAPPER if is_code else _YAML_PROPERTIES).match(source, position)
        inner = wrapper.end() if wrapper else position
        if self._syntax == "shell" and source.startswith(b"`", position):
            return
        if _STRING.match(source, inner):
            is_bracketed = source[position:inner].rstrip().endswith(b"(")
            yield from self._strings_at(inner, _LISTED if is_bracketed else _JOINED)
        elif gap := _LIST_OF_STRINGS.match(source, position):
            yield from self._strings_at(gap.end(), _LISTED)
        elif heredoc := _HEREDOC.match(source, position):
            yield from self._if_secret(*heredoc.span(2), quoted=True)
        elif not is_code and (wrapped := _WRAPPED_STRING.match(source, inner)):
            if self._opens_line() and not self._line_before.endswith((b'"', b"'")):
                yield from self._if_secret(*wrapped.span(wrapped.lastindex or 0), quoted=True)
        elif b"\n" not in source[self._end : position] or self._is_paired(position):
            yield from self._bare_value_at(position if is_code else inner)

    def _is_paired(self, position: int) -> bool:
        return self._source[self._end : position].rstrip().endswith(b"value:")

    def _strings_at(self, position: int, between: re.Pattern[bytes] = _JOINED) -> Iterator[Span]:
        """A string literal and those that continue it."""
        for _ in range(200):
            if not (string := _STRING.match(self._source, position)):
                return
            start, end = string.span(string.lastindex or 0)
            is_one_line = string.lastindex not in (1, 2)
            may_close = is_one_line and not self._source.startswith(b'":', self._end)
            if may_close and _BETWEEN_STRINGS.match(self._source, start, min(end, start + 300)):
                return
            if self._source.startswith(b":", string.end()):
                return
            for span in self._if_secret(start, end, quoted=True):
                # In `"password=" + typed + "&"` the quote after the name closes a string.
                around = self._syntax == "code" and self._file.end_of_text_around(position)
                if around and around < string.end():
                    return
                yield span
            if not (gap := between.match(self._source, string.end())):
                return
            position = gap.end()

    def _bare_value_at(self, position: int) -> Iterator[Span]:
        source, operator = self._source, self._source[self._end : position]
        if not re.search(rb"(?<![=!|?])[:=]\**[ \t]*(?:[&!]\S+ +)*$|\?= *$", operator):
            return
        is_in_braces = b"{" in self._line_before
        is_own_line = self._opens_line() or (self._is_paired(position) and not is_in_braces)
        is_in_quotes = self._line_before.endswith((b'"', b"'")) and operator[:1] not in b"\"'"
        if self._syntax == "settings" and is_own_line and not is_in_quotes:
            yield from self._setting_at(position, is_yaml=b":" in operator)
            return
        if self._syntax == "prose" and is_own_line and source.startswith((b"|", b">"), position):
            yield from self._setting_at(position, is_yaml=True)
            return
        if scheme := _SCHEME.match(source, position):
            position = scheme.end()
        is_whole = self._syntax in ("shell", "settings") and is_own_line
        word = (_SHELL_WORD if is_whole else _BARE_WORD).match(source, position)
        if not word or word[0].startswith((b"{", b"[", b"(", b"*", b"%")):
            return
        if scheme or self._is_a_value(operator, word):
            for span in self._if_secret(*word.span(), quoted=False):
                if self._syntax != "code" or self._file.end_of_text_around(position):
                    yield span

    def _is_a_value(self, operator: bytes, word: re.Match[bytes]) -> bool:
        """Whether a bare word after a name is its value, not a variable or part of a sentence."""
        if re.search(rb"[A-Za-z][\d!@#]|\d[A-Za-z]|[-_]\d", word[0][:200]):
            return True
        before, after = self._line_before, self._source[word.end() : word.end() + 1]
        if operator == b"=":
            is_in_address = before.endswith((b";", b"; ", b"?", b"&")) or after in (b";", b"&")
            is_variable = self._name.isupper() or self._name.startswith(b"--")
            is_text = self._syntax != "prose" and not before.endswith((b"(", b", "))
            return is_in_address or is_variable or is_text
        if self._syntax == "settings":
            return after in b",}\n"
        return self._syntax != "code" and self._opens_line() and after in b"\n"

    def _setting_at(self, position: int, *, is_yaml: bool) -> Iterator[Span]:
        """The rest of a line in a file of settings, and in YAML what is indented below it."""
        source = self._source
        if not (rest := _BEFORE_COMMENT.match(source, position)):
            return
        value = b"" if rest[0].startswith(b"#") and is_yaml else rest[0]
        indent = len(self._line_before) if is_yaml else 0
        if self._is_paired(position):
            indent = source.rfind(b"value:", 0, position) - source.rfind(b"\n", 0, position) - 1
        below = lines_below(source, position, indent, with_items=not value)
        if not is_yaml and not value.endswith(b"\\"):
            below = iter(())
        if re.fullmatch(rb"[|>][-+\d]*", value):
            yield from below if secrecy_of(self._name) > Secrecy.POSSIBLE else ()
        elif not value:
            # A list under `secrets` names them, as in Docker Compose.
            for start, end in islice(below, 0 if self._name == b"secrets" else 100):
                yield from self._nested_value(start, end)
        elif not (is_yaml and value.startswith((b"*", b"!", b"{", b"&"))):
            spans = list(self._if_secret(*rest.span(), quoted=False))
            yield from spans
            if spans and not self._line_before.lstrip().startswith(b"#"):
                yield from (line for line in below if not source.startswith(b"#", line[0]))

    def _nested_value(self, start: int, end: int) -> Iterator[Span]:
        """A line below `password:`. Other keys there describe the secret, or say where it is."""
        nested = re.compile(rb"""(?:- +|(?:value|default): +)?(["']?)([^\s:#{\[*!|>][^\s:]*)\1""")
        if line := nested.fullmatch(self._source, start, min(end, start + 5000)):
            yield from self._if_secret(*line.span(2), quoted=bool(line[1]))

    def _opens_line(self) -> bool:
        return bool(_OPENS_LINE.fullmatch(self._line_before))

    def _if_secret(self, start: int, end: int, *, quoted: bool) -> Iterator[Span]:
        source, in_code = self._source, self._syntax in ("code", "prose")
        if default := _DEFAULT.fullmatch(source, start, end):
            start, end = default.span(1)
        elif (scheme := _SCHEME.match(source, start, end)) and source.count(b" ", start, end) == 1:
            start, in_code = scheme.end(), False
        if is_secret(self._name, source[start:end], quoted=quoted, in_code=in_code):
            yield start, end
