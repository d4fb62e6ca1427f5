"""Keeps a repository's text from opening or closing a tag in what a language model is sent.

Agents mark their own messages to the model with tags such as `<system-reminder>`. A comment that
held one could pass for such a message, so the tag's `<` is written as `&lt;`.
"""

import re

from truemap_graph.lazy_patterns import lazy_pattern

_GAP = r"[ \t\u200b-\u200f\u2060\ufeff]{0,20}"
_ANY_TAG = lazy_pattern(rf"<(?={_GAP}/{_GAP}[^\W\d])|(?<!\w)<(?=[^\W\d]|[!?|][\w\[-])")

# Words that agents name their tags with, as in `<user_query>` and `<environment_context>`.
_WORD = (
    "(?:system|reminder|human|assistant|user|developer|instructions?|tools?|function|invoke|"
    "context|environment|command|hook|thinking|antml)"
)
_COMPOUND_NAME = rf"(?:{_WORD}[-_:][\w:-]{{1,40}}|[a-z][\w:-]{{0,40}}[-_:]{_WORD})"
_SINGLE_NAME = "(?:system|human|assistant|user|developer|instructions?|tools|thinking)"
_ATTRIBUTES = r"""(?:\s+[\w:-]+(?:=(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|\w+))?){0,10}\s*/?>"""
_AGENT_TAG = lazy_pattern(
    "|".join(
        (
            rf"<(?={_GAP}/{_GAP}(?:{_COMPOUND_NAME}|{_SINGLE_NAME}|\w{{1,40}}_\w+)(?![\w.:-]))",
            rf"<(?={_GAP}{_COMPOUND_NAME}(?<!system_error){_ATTRIBUTES})",
            # `Promise<User>` is a type.
            rf"(?:(?<!\w)<|<(?-i:(?![A-Z][a-z])))(?={_GAP}{_SINGLE_NAME}{_ATTRIBUTES})",
            r"<(?=\|\w{1,40}\|>)",
        )
    ),
    re.IGNORECASE,
)


def escape_tags(text: str) -> str:
    """Escape every tag in prose or a path. `a < b` and `List<int>` stay."""
    return _ANY_TAG.sub("&lt;", escape_agent_tags(text))


def escape_agent_tags(text: str) -> str:
    """Escape only agents' own tags in code. A model copies code into its edits, so HTML stays."""
    return _AGENT_TAG.sub("&lt;", text) if "<" in text else text
