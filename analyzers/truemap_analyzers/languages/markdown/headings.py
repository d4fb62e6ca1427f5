"""Extracts a Markdown file's headings and opening paragraphs as facts."""

import re

from markdown_it.token import Token

from truemap_analyzers.languages.markdown.outline import TEXTS, Outline, Section
from truemap_graph.facts import Definition, FileFacts, Problem


def analyze(source: bytes) -> FileFacts:
    outline = Outline(source)
    return FileFacts(
        doc=_introduction(outline) or _features(outline),
        definitions=tuple(_definition(outline, section) for section in outline.sections),
        problems=tuple(Problem(line, "merge conflict") for line, _ in outline.conflicts()[:20]),
    )


_MAX_DOC_LENGTH = 500
_NOT_PROSE = re.compile(r"import .*['\"]|export (const|default|function) |\{[{%/]|:::|!!! |\[TOC\]")
_LIST_ITEM = 3
"""How deeply the text of a top-level list's item is nested."""
_AROUND_ITEM = re.compile(r"^\W+|[.:;]$")
_INTRODUCES = re.compile(
    r"(?i)\W*(about|overview|intro|description|summary|synopsis|purpose|abstract|what is|why)"
)
_INSTRUCTS = re.compile(
    r"(?i)\b(install|us(e|age|ing)\b|how to|(getting|get|quick) ?start|set ?up|requirement|prereq"
    r"|build|run|develop|deploy|test|configur|contribut|licen[cs]|sponsor|contents|download)"
)


def _introduction(outline: Outline) -> str:
    """The first paragraph that says what the page is about.

    That is one under the title, under a subtitle, or under a heading such as "Overview". One under
    "Installation" or "License" is not, even if the page has no other.
    """
    sections = outline.sections
    second_heading = sections[1].start if sections[1:] else len(outline.blocks)
    if opening := _first_prose(outline, 0, second_heading):
        return opening
    introducing = [each for each in sections[1:] if _INTRODUCES.match(each.title)]
    subtitle = [each for each in sections[1:2] if not _is_about_use(each.title)]
    openings = (_opening(outline, each) for each in (*introducing, *subtitle))
    return next(filter(None, openings), "")


def _is_about_use(heading: str) -> bool:
    """A longer heading is a motto, such as "The framework that developers trust"."""
    return len(heading.split()) <= 5 and bool(_INSTRUCTS.search(heading))


def _features(outline: Outline) -> str:
    """The main items of a list of features, for a page with no introduction."""
    for section in outline.sections:
        if re.search(r"(?i)\bfeatures\b", section.title):
            blocks = outline.blocks[section.start : section.stop]
            items = [each for each in blocks if each.type == "inline" and each.level == _LIST_ITEM]
            if texts := [_AROUND_ITEM.sub("", outline.plain_text(each)) for each in items[:8]]:
                return " ".join(f"{section.title}: {'; '.join(texts)}.".split())[:_MAX_DOC_LENGTH]
    return ""


def _definition(outline: Outline, section: Section) -> Definition:
    line = outline.lines[section.line - 1].encode(errors="surrogateescape")
    written = outline.blocks[section.start + 1].content.partition("\n")[0]
    title = written.encode(errors="surrogateescape").strip()
    start = max(line.rfind(title), 0)
    return Definition(
        name=section.slug,
        kind="heading",
        line=section.line,
        end_line=section.end_line,
        name_line=section.line,
        name_start=start,
        name_end=start + len(title),
        signature=section.title,
        doc=_opening(outline, section),
    )


def _opening(outline: Outline, section: Section) -> str:
    """A section's first paragraph, if that comes before any subheading."""
    stop = section.start + 3
    while stop < section.stop and outline.blocks[stop].type != "heading_open":
        stop += 1
    return _first_prose(outline, section.start + 3, stop)


def _first_prose(outline: Outline, start: int, stop: int) -> str:
    for index in range(start, stop):
        block = outline.blocks[index]
        if block.type == "paragraph_open" and block.level == 0:
            text = outline.blocks[index + 1]
            if not _NOT_PROSE.match(text.content) and _has_own_words(outline.inline(text)):
                return " ".join(outline.plain_text(text).split())[:_MAX_DOC_LENGTH]
    return ""


def _has_own_words(tokens: list[Token]) -> bool:
    """Badges and rows of links have no words outside their links."""
    depth = 0
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            depth += token.nesting
        elif token.type == "html_inline" and re.match(r"</?a\b", token.content):
            depth += -1 if token.content.startswith("</") else 1
        elif depth <= 0 and token.type in TEXTS and re.search(r"\w", token.content):
            return True
    return False
