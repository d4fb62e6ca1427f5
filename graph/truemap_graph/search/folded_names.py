"""Finds names whatever their case and separators. There may be a million, so they are searched as
one text, not one by one."""

from collections.abc import Iterator

BETWEEN_NAMES = "\x1e"

_WITHOUT_SEPARATORS = str.maketrans("", "", "_- .:#")


def folded(name: str) -> str:
    """A name without its case and separators. One that is only separators, such as `_`, stays."""
    return name.translate(_WITHOUT_SEPARATORS).casefold() or name


class FoldedNames:
    def __init__(self, joined: str) -> None:
        """`joined` has the names, with `BETWEEN_NAMES` between them."""
        joined = f"{BETWEEN_NAMES}{joined}{BETWEEN_NAMES}"
        self._names = joined.split(BETWEEN_NAMES)
        self._folded = folded(joined)

    def containing(self, part: str) -> Iterator[str]:
        """The names that have some folded text, in their order."""
        number = counted = at = 0
        while (at := self._folded.find(part, at) + 1) > 0:
            number += self._folded.count(BETWEEN_NAMES, counted, at)
            yield self._names[number]
            counted, at = at, self._folded.find(BETWEEN_NAMES, at)

    def equal_to(self, name: str) -> Iterator[str]:
        found = self.containing(f"{BETWEEN_NAMES}{name}{BETWEEN_NAMES}")
        return (each for each in found if folded(each) == name)
