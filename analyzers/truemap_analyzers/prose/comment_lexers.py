"""Regular expressions that find the comments and strings in source text, for each language."""

import re

from truemap_graph.lazy_patterns import lazy_pattern


def lexer_for(path: str) -> re.Pattern[str]:
    """A pattern that matches a file's comments and strings, and no other code.

    A match's `lastgroup` is `comment` for a block comment or a run of line comments, `docstring`
    for a triple-quoted string that could be one, or `heredoc`. A file of unknown type is taken to
    have `#` comments.
    """
    default = _SLASHED if _IS_SLASHED.search(path) else _HASHED
    return _LEXERS.get(path.rpartition(".")[2].lower(), default)


def _lexer(comments: str, *others: str) -> re.Pattern[str]:
    # Looking ahead for a first character lets the search pass over plain code quickly.
    choices = "|".join((f"(?P<comment>{comments})", *others))
    return lazy_pattern(rf"""(?=[/#"'`=<\\])(?:{choices})""", re.DOTALL)


# What is never closed runs to the end of its line or file, so that no text is searched twice.
_QUOTED = r""""(?>(?:[^"\\\n]+|\\.)*)"?|'(?>(?:[^'\\\n]+|\\.)*)'?"""
_LONG = "|".join(rf"{q * 3}(?>(?:[^{q}\\]+|\\.|{q}(?!{q}{q}))*){q * 3}" for q in "\"'")
_HASHES = r"#[^\n]*+(?>(?:\n[ \t]*+#[^\n]*+)*)"
_SLASHES = r"//[^\n]*+(?>(?:\n[ \t]*+//[^\n]*+)*)|/\*.*?(?:\*/|\Z)"
_SLASHED = _lexer(_SLASHES, r'"{3}.*?"{3}', r"`(?>(?:\\.|[^`\\])*)`", _QUOTED, r"\\.")
_HASHED = _lexer(_HASHES, f"(?P<docstring>{_LONG})", _QUOTED)
_HEREDOC = r"""<<[<~-]['"]?(?P<heredoc>[A-Z_]+)\b.*?(?:\n[ \t]*(?P=heredoc)\b|\Z)"""
_RUBY = _lexer(rf"{_HASHES}|(?<![^\n])=begin\b.*?\n=end", _HEREDOC, _QUOTED)
_LEXERS = {
    "go": _lexer(_SLASHES, r"`[^`]*+`", _QUOTED),
    "rb": _RUBY,
    "rake": _RUBY,
    "php": _lexer(rf"{_SLASHES}|(?!#\[){_HASHES}", _HEREDOC, _QUOTED),
    "rs": _lexer(
        _SLASHES, r'(?<=r)(?P<n>#*)".*?(?:"(?P=n)|\Z)', r'"(?>(?:\\.|[^"\\])*)"', r"'\\?.'"
    ),
}
_IS_SLASHED = lazy_pattern(
    r"(?i)\.(?:[cm]?[jt]sx?|go|java|kts?|cs|[ch](?:c|h|pp|xx|\+\+)?|in[lo]|[it]pp|cuh?|swift"
    r"|scala|dart|proto|gradle|s?css|less|jsonc|vue|svelte|astro|mm?)$"
)
