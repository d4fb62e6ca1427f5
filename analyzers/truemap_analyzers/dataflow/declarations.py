"""Finds the resources that SQL, shell, Docker, deployment and settings files declare.

It matches their text, and does not parse them.
"""

import re
from bisect import bisect
from collections.abc import Iterator

from truemap_analyzers.language import Repository
from truemap_graph.facts import FileFacts, Flow
from truemap_graph.lazy_patterns import lazy_pattern

SUFFIXES = (".sql", ".sh", ".bash", "dockerfile", "containerfile", ".yml", ".yaml")

_SETTINGS_MODULE = lazy_pattern(r"(?:^|/|global_)settings(?:/\w+)?\.py$")
_ENVIRONMENT_BLOCK = lazy_pattern(r"(?m)^( *)(?:env|environment): *\n(?:\1[- ].*\n?|\n)+")
_ENTRY = lazy_pattern(
    r"""(?m)^ *(?:- +(?:name: +["']?|["']?(?=\w+=))| (?=\w+:))([A-Z_][A-Z\d_]*)(?=[=:"']|$)"""
)
_EXPORTED = lazy_pattern(r"(?m)^[ \t]*export +([A-Za-z_]\w*)=")
_ENV_INSTRUCTION = lazy_pattern(r"(?m)^[ \t]*ENV[ \t]+(?:.*\\\n)*.*")
_ASSIGNED = lazy_pattern(r""""[^"]*"|'[^']*'|(?:(?<=ENV )|(?<=\s)(?=\w+=))([A-Za-z_]\w*)""")


def declared_flows(path: str, facts: FileFacts, repository: Repository) -> Iterator[Flow]:
    for each in facts.definitions if _SETTINGS_MODULE.search(path) else ():
        if re.fullmatch(r"[A-Z][A-Z\d_]*", each.name):
            span = each.name_line, each.name_start, each.name_end
            yield Flow("writes", "config", each.name, "declaration", *span)
    if path.lower().endswith(SUFFIXES) and (text := repository.text(path)):
        found = list(_in_text(path.lower(), text))
        line_ends = [each.end() for each in re.finditer("\n", text)] if found else []
        for edge, kind, name, at in found:
            how = "declaration" if kind == "env" else "sql"
            yield Flow(edge, kind, name, how, bisect(line_ends, at) + 1)


def _in_text(path: str, text: str) -> Iterator[tuple[str, str, str, int]]:
    if path.endswith(".sql"):
        from truemap_analyzers.dataflow.sql import tables

        yield from tables(text)
        return
    if path.endswith((".sh", ".bash")):
        spans, pattern = [(0, len(text))], _EXPORTED
    elif path.endswith("file"):
        spans, pattern = [each.span() for each in _ENV_INSTRUCTION.finditer(text)], _ASSIGNED
    else:
        spans, pattern = [each.span() for each in _ENVIRONMENT_BLOCK.finditer(text)], _ENTRY
    for span in spans:
        for found in pattern.finditer(text, *span):
            if found[1]:
                yield "writes", "env", found[1], found.start(1)
