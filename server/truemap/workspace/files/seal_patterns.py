"""Turns an entry of `sealed` into `.gitignore` patterns that match what its author meant.

Git silently matches nothing for `./secrets/` or `secrets\\prod.yml`. For a seal that would be a
leak, so each spelling is either understood or refused.
"""

import os
import posixpath
import re
import unicodedata
from pathlib import Path

from truemap_graph.lazy_patterns import lazy_pattern

_ANOTHER_MACHINES_PATH = lazy_pattern(r"(?:[A-Za-z]:|~\w*|\$\{?\w+\}?|%\w+%)/|//")
_HOME_FOLDERS = ("home", "Users", "root")
_ESCAPE = lazy_pattern(r"\\[][*?#! {}]")


def seal_patterns(entry: str, root: Path) -> list[str]:
    """Raises ValueError, with advice, for an entry that cannot be honoured."""
    text = unicodedata.normalize("NFC", entry).strip()
    negation, text = ("!", text[1:].lstrip()) if text.startswith("!") else ("", text)
    if not text:
        return []
    if "\n" in text:
        raise ValueError("give each pattern as a string of its own")
    if re.search(r"(?<!\\)\{[^{}]*,[^{}]*\}", text):
        raise ValueError("braces are not expanded; give a pattern for each alternative")
    # A backslash is an escape in git, and a separator on Windows. A seal takes both readings.
    as_escapes = re.sub(rf"({_ESCAPE.pattern})|\\", lambda found: found[1] or "/", text)
    if entry.endswith("\\ "):
        as_escapes = f"{as_escapes[:-1]}\\ "
    readings = [as_escapes]
    if re.search(r"(?<!\\)\[[^]]*$", as_escapes):
        raise ValueError("a `[` is not closed; write `\\[` for the character itself")
    if not negation:
        # `app/[id]/` is as often a folder of that name as a choice of letters.
        as_separators = text.replace("\\", "/")
        readings += [as_separators, re.sub(r"([][])", r"\\\1", as_separators)]
    patterns = (_from_root(each, root) for each in readings)
    return [negation + each for each in dict.fromkeys(patterns)]


def _from_root(pattern: str, root: Path) -> str:
    if _is_absolute(pattern, root):
        raise ValueError(
            "an absolute path would seal nothing in another checkout; "
            "write it from the folder that holds .truemap/"
        )
    plain = posixpath.normpath(pattern.lstrip("/") or ".")
    if plain.partition("/")[0] == "..":
        raise ValueError("it leads out of the folder that holds .truemap/")
    if plain == ".":
        return "*"
    start = "/" if "/" in pattern.rstrip("/") else "\\" if plain.startswith("#") else ""
    return start + plain + ("/" if pattern.endswith("/") else "")


def _is_absolute(pattern: str, root: Path) -> bool:
    """Whether a pattern is an absolute path. A leading `/` alone means the root, as in git."""
    first, _, rest = pattern.lstrip("/").partition("/")
    if os.path.lexists(root / first):
        return False
    if _ANOTHER_MACHINES_PATH.match(pattern):
        return True
    if not pattern.startswith("/") or not (second := rest.partition("/")[0]):
        return False
    return first in _HOME_FOLDERS or os.path.lexists(f"/{first}/{second}")
