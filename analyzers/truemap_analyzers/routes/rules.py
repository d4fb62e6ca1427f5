"""The types in which a language lists the calls that declare routes or send requests."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from truemap_analyzers.dataflow.rules import FlowRules
from truemap_analyzers.routes.values import Values

if TYPE_CHECKING:
    from truemap_analyzers.routes.reader import Call, Reader

VERBS = "get post put patch delete head options"
NOWHERE = 99
"""In place of an argument's position: it can only be given by keyword."""

_PATH_HINT = re.compile(
    rb"""/(?:(?<=["'`}]/)|(?<=%s/)|(?<=api/)|(?<=:/)/(?:localhost|127\.|test))"""
)
"""It starts with the slash, so that one quick search finds any of them."""
_NAME_HINTS = (b"reverse(", b"url_for(", b"url_path_for(")
_KEY_ARGUMENT = rb"""(?!["'](?!http|api)[\w.-]+["'])"""
"""Rules out `get("name")`, which is most uses of `get`, before the syntax tree is consulted."""


class Rule(NamedTuple):
    """A function, method or annotation, and what a use of it means."""

    words: str
    """Its names, separated by spaces. `*Router` is any name that ends so, and `@Name` need not be
    called."""
    action: Callable[["Reader", "Call"], object]
    """Records what it means. It returns the key of the router that the call makes, if any."""
    needs: str = ""
    """If set, the rule applies only in files that hold one of these texts."""
    of: str | None = None
    """A pattern for what the word must be a member of, with imports followed."""
    path: int | None = 0
    """The position of the argument that gives the path or prefix."""
    keyword: str = ""
    """The keywords that may give it instead."""
    target: int = -1
    """The position of the handler, or of the router that is mounted."""
    method: str = ""
    """The HTTP method, if it is not the word itself. A digit is the position of an argument."""


class RouteRules:
    """One language's rules."""

    def __init__(
        self,
        rules: Iterable[Rule],
        names: FlowRules,
        statement: bytes = b"f(%b)",
        before_arguments: bytes = b"",
        values: type[Values] = Values,
        wraps_routers: bool = False,
    ) -> None:
        """`names` says how the language binds names. `statement` is a whole program in which a
        list of arguments can be fingerprinted. `before_arguments` is a pattern for what may come
        between a word and its `(`. `wraps_routers` says that a function which takes a router
        returns it, and not another router that it made."""
        self.names = names
        self.values = values
        self.wraps_routers = wraps_routers
        self.statement = statement
        self.by_word: dict[str, list[Rule]] = {}
        for rule in rules:
            for word in rule.words.split():
                self.by_word.setdefault(word, []).append(rule)
        self._needed = {
            text.encode()
            for rules in self.by_word.values()
            for rule in rules
            for text in rule.needs.split()
        }
        self._uses = {word: _pattern(word, before_arguments) for word in self.by_word}

    def uses(self, source: bytes) -> Iterator[tuple[int, str, list[Rule]]]:
        """The offset of each word that may be called, with the rules that apply in this file."""
        held = {text.decode() for text in self._needed if text in source}
        if not (held or _PATH_HINT.search(source) or any(hint in source for hint in _NAME_HINTS)):
            return
        for word, rules in self.by_word.items():
            rules = [r for r in rules if not r.needs or not held.isdisjoint(r.needs.split())]
            for found in self._uses[word].finditer(source) if rules else ():
                yield found.start(), word.lstrip("@*"), rules


def _pattern(word: str, before_arguments: bytes) -> re.Pattern[bytes]:
    """It starts with the word itself, which makes a search several times faster."""
    name = re.escape(word.lstrip("@*").encode())
    start = name if word[0] == "*" else rb"%b(?<![\w$]%b)" % (name, name)
    if word[0] == "@":
        return re.compile(start + rb"\b")
    return re.compile(start + rb"(?:%b)?\(" % before_arguments + _KEY_ARGUMENT * (word == "get"))
