"""Says from its path what kind of prose page a file is."""

from collections.abc import Iterable
from functools import lru_cache
from posixpath import splitext

from truemap_analyzers.language import Repository
from truemap_analyzers.layout.file_kinds import file_kind, is_program_text
from truemap_graph.lazy_patterns import lazy_pattern
from truemap_graph.refs import folders_above


def page_kind(path: str, repository: Repository) -> str:
    """`decision`, `architecture`, `history`, `guide` (for contributors), `manual`, or empty."""
    if not path.lower().endswith(_ENDINGS):
        return ""
    if path.endswith(".txt") and not _PLAIN_PAGE.search(path) and not is_rst(path, repository):
        return ""
    return _kind(path)


def design_pages(paths: Iterable[str], repository: Repository) -> dict[str, str]:
    """Those whose `page_kind` is `decision` or `architecture`, with that kind."""
    # Most paths are spared the slower patterns.
    likely = (path for path in paths if _DESIGN_WORD.search(path.lower()))
    kinds = ((path, page_kind(path, repository)) for path in likely)
    return {path: kind for path, kind in kinds if kind in ("decision", "architecture")}


def is_current_doc(path: str) -> bool:
    """Whether a file among the docs is neither a script nor a record of history."""
    return not is_program_text(path) and _kind(path) != "history"


def is_withdrawn(text: str) -> bool:
    """Whether a decision record's status says that it no longer holds."""
    return bool(_WITHDRAWN.search(text))


def is_rst(path: str, repository: Repository) -> bool:
    """Sphinx projects may keep reStructuredText in `.txt` files."""
    if path.endswith(".txt") and file_kind(path) == "docs":
        return any(repository.exists(f"{folder}conf.py") for folder in folders_above(path))
    return path.lower().endswith(".rst")


_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc", ".rst", ".txt")
_ENDINGS = (*_SUFFIXES, "readme", "contributing", "hacking", "rules", "hints")
"""How the path of any page ends. It spares most paths the patterns below."""
_PLAIN_PAGE = lazy_pattern(r"(?i)(^|/)(readme|contributing|hacking)(\.txt)?$")
_RULES = lazy_pattern(r"(^|/)\.(cursor|windsurf|cline|roo|goose)?(rules|hints)$")
_DECISION = lazy_pattern(
    r"(^|/)(adrs?|decisions?|[\w-]*decision[-_](records?|log))(/|\.\w+$)|(^|/)adr[-_]?\d"
)
_HISTORY = lazy_pattern(
    r"(^|[/_.-])(change[-_]?logs?|changes|changesets?|history|news|releases|release[-_]?notes?"
    r"|whats[-_]?new|upgrad(e|ing)|migrat(e|ion|ing)|deprecat(ed|ions?)|blog|_?posts|archived?"
    r"|rfcs?|proposals|versioned[-_]docs|newsfragments|postmortems?|([a-z]ep|rfc)[-_]?\d+)"
    r"([/_.-]|$)|(^|[/_-])(plans?|roadmap|change[-_]summary)[/.]"
    r"|(^|/)docs?/(.*/)?release/|(^|/)release[-_]?v?\d"
    r"|(^|[/_.-])(rel[-_]?notes?|release notes|announcements?|unreleased)([/_.-]|$)"
    r"|(^|/)(v?\d+\.\d+(\.[\dx]+)*([.-]?(a|b|rc|alpha|beta|pre)\.?\d*)?"
    r"|authors|thanks|credits|contributors)\.\w+$"
)
_ARCHITECTURE = lazy_pattern(r"(^|[/_.-])architecture([/_.-]|$)|(^|/)design(\.\w+$|/|[-_]docs?/)")
_WITHDRAWN = lazy_pattern(r"(?im)^\W*status\W+(superseded|deprecated|rejected|withdrawn|obsolete)")
_DESIGN_WORD = lazy_pattern("adr|decision|architecture|design")
_GUIDE = lazy_pattern(
    r"(^|/)(contribut\w+|hacking|dev|develop(ing|ers?|ment)|internals?|maintain\w+|\.github)[/.]"
)


@lru_cache(maxsize=65536)
def _kind(path: str) -> str:
    lower = path.lower()
    if _RULES.search(lower):
        return "guide"
    if splitext(lower)[1] not in _SUFFIXES and not _PLAIN_PAGE.search(path):
        return ""
    kind = file_kind(path)
    if kind in ("vendored", "generated", "data"):
        return ""
    if _DECISION.search(lower):
        return "decision"
    if _HISTORY.search(lower):
        return "history"
    if _ARCHITECTURE.search(lower):
        return "architecture"
    return "guide" if kind == "prompt" or _GUIDE.search(lower) else "manual"
