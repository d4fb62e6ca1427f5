"""Finds names whatever their case and separators. There may be a million, so they are searched as
one text, not one by one."""

import string
from collections.abc import Iterator

BETWEEN_NAMES = "\x1e"

_SEPARATORS = "_- .:#"
_WITHOUT_SEPARATORS = str.maketrans("", "", _SEPARATORS)
_LOWER_CASE = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_BETWEEN = BETWEEN_NAMES.encode()


def folded(name: str) -> str:
    """A name without its case and separators. One that is only separators, such as `_`, stays."""
    return name.translate(_WITHOUT_SEPARATORS).casefold() or name


class FoldedNames:
    def __init__(self, joined: bytes) -> None:
        """`joined` has the names in UTF-8, with `BETWEEN_NAMES` between them."""
        joined = b"".join((_BETWEEN, joined, _BETWEEN))
        self._names = joined.split(_BETWEEN)
        self._folded = joined.translate(_LOWER_CASE, _SEPARATORS.encode())

    def containing(self, part: str) -> Iterator[str]:
        """The names that have some folded text, in their order."""
        return self._find(part, part.encode(errors="replace"))

    def equal_to(self, name: str) -> Iterator[str]:
        found = self._find(name, _BETWEEN + name.encode(errors="replace") + _BETWEEN)
        return (each for each in found if folded(each) == name)

    def _find(self, part: str, needle: bytes) -> Iterator[str]:
        if not part.isascii():
            others = (each.decode() for each in self._names if not each.isascii())
            yield from (each for each in others if part in folded(each))
            return
        number = counted = at = 0
        while (at := self._folded.find(needle, at) + 1) > 0:
            number += self._folded.count(_BETWEEN, counted, at)
            yield self._names[number].decode()
            counted, at = at, self._folded.find(_BETWEEN, at)
