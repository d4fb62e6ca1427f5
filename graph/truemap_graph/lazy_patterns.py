"""Regular expressions that are compiled when they are first used.

A short command imports over a hundred of them, and uses half.
"""

import re
from typing import Any, AnyStr, cast


def lazy_pattern(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like `re.compile`, for a caller that uses only the result's methods."""
    return cast(re.Pattern[AnyStr], _LazyPattern(pattern, flags))


class _LazyPattern:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        # Once it is an attribute, it is as quick to reach as on a compiled pattern.
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found
