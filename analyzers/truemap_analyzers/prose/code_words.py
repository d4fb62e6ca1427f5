"""Lists the words of a source file without parsing it, to choose the few files worth parsing."""

import re

from truemap_analyzers.registry import language_of
from truemap_graph.lazy_patterns import lazy_pattern


def is_code(path: str) -> bool:
    """Whether a file is in a programming language whose definitions Truemap knows."""
    language = language_of(path)
    return language is not None and language.name not in ("markdown", "toml", "json", "yaml")


def may_hold_code(path: str) -> bool:
    return is_code(path) or bool(_OTHER_CODE.search(path))


def heading_key(title: str) -> str:
    """What a heading's title and every site generator's slug for it have in common."""
    return "#" + _NOT_IN_A_SLUG.sub("", title.lower())


def heading_keys(text: str) -> set[str]:
    """The keys of a Markdown file's headings and of its explicit anchors."""
    titles = ("".join(groups) for groups in _TITLE.findall(text))
    return set(map(heading_key, [*titles, *_ANCHOR.findall(text)]))


def used_words(source: bytes) -> set[bytes]:
    """Every word outside whole-line comments."""
    return set(_COMMENT_LINE.sub(b"", b"\n" + source).translate(_WORD_BYTES).split())


def declared_words(source: bytes) -> set[bytes]:
    """The names that seem to be declared. Some are only assigned, passed or called."""
    return {keyed or bare for keyed, bare in _DECLARED.findall(b"\n" + source)}


_OTHER_CODE = lazy_pattern(r"\.(swift|scala|lua|sh|pyx|vue|svelte|proto|sql|toml)$")
_NOT_IN_A_SLUG = lazy_pattern(r"\]\([^)]*\)|\]\[[^\]]*\]|\{#.*\}|</?\w+ [^>]*>|</\w+>|[\W_]")
_TITLE = lazy_pattern(r"(?m)^[ >]*#{1,6} (.+)|^(\w.*)\n(?:===|---)|<h[1-6]>(.+)")
_ANCHOR = lazy_pattern(r"""(?:\b(?:id|name)=["']?|\{ ?#)([\w.:-]+)""")
_WORD_BYTES = bytes(each if re.match(rb"\w", bytes([each])) else 32 for each in range(256))
_COMMENT_LINE = lazy_pattern(rb"\n[ \t]*+(?://|/\*|\* |# |#:).*")
_DECLARED = lazy_pattern(
    rb"\n[ \t]*+(?:\w++(?:\(\w++\))? ){0,4}?(?:"
    rb"(?:def|class|fn|func(?: \([^)\n]*\))?|function\*?|struct|enum|trait|type|interface|const"
    rb"|static|var|mod|namespace|macro_rules!) (?!fn |enum |class |mut |async )(\w+)"
    rb"|(\w++)(?:\??:| +=|[(<].*(?:[{(]$|\): )))",
    re.MULTILINE,
)
