"""Finds the language of a file."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from posixpath import splitext

from truemap_analyzers import languages
from truemap_analyzers.language import Language
from truemap_analyzers.layout.file_kinds import is_program_text, suffix_of
from truemap_graph.lazy_patterns import lazy_pattern

_SCRIPT_SUFFIXES = ("", ".cgi", ".fcgi", ".wsgi", ".command")
_SHEBANG = lazy_pattern(
    # `env` may come with options and variables, and a launcher such as `uv run` or `npx` too.
    rb"#![ \t]*(?:\S*/)?(?:(?:env|npx|(?:poetry|pipenv|pdm) +run|bundle +exec)[ \t]+"
    rb"(?:(?:-\S+|\w+=\S*)[ \t]+)*)*(?:\S*/)?([a-z-]+)[\d.]*(?!\S)"
)
_INTERPRETERS = {
    **dict.fromkeys((b"python", b"pythonw", b"pypy", b"uv"), ".py"),
    **dict.fromkeys((b"node", b"nodejs", b"zx"), ".js"),
    **dict.fromkeys((b"deno", b"bun", b"tsx", b"ts-node"), ".ts"),
    **dict.fromkeys((b"ruby", b"jruby"), ".rb"),
    b"php": ".php",
}
_TEXT_IN_FIRST_RELEASE = (".vue", ".svelte", ".astro", ".ipynb", ".cu", ".cuh", ".ino")


def language_of(path: str, source: bytes = b"") -> Language | None:
    """The language that a file's suffix names, or else the shebang of its `source`. Any other
    file is plain text."""
    if source and may_be_script(path):
        return script_language(source)
    return _by_suffix().get(suffix_of(path))


def may_be_script(path: str) -> bool:
    """Whether only a file's first line can tell its language."""
    return suffix_of(path) in _SCRIPT_SUFFIXES


def script_language(source: bytes) -> Language | None:
    shebang = _SHEBANG.match(source[:200])
    return _by_suffix().get(_INTERPRETERS.get(shebang[1], "")) if shebang else None


def first_language_of(path: str) -> Language | None:
    """The language as release 0.1.0 fingerprinted it. None if the file was plain text then."""
    language = None if path.lower().endswith(_TEXT_IN_FIRST_RELEASE) else language_of(path)
    return language.with_first_scheme() if language else None


def missing_parser(path: str) -> str:
    """Why a file of code yields no facts. Empty if its language is known, or it is not code."""
    is_unknown = language_of(path) is None and is_program_text(path)
    return f"there is no parser for {splitext(path)[1]}" if is_unknown else ""


@cache
def all_languages() -> tuple[Language, ...]:
    return tuple(
        language
        for folder in iter_modules(languages.__path__)
        if folder.ispkg
        for language in import_module(f"{languages.__name__}.{folder.name}").LANGUAGES
    )


@cache
def _by_suffix() -> dict[str, Language]:
    return {suffix: language for language in all_languages() for suffix in language.suffixes}
