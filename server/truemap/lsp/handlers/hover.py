"""`textDocument/hover`. It stands beside the language's own, so it is short, with no signature."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lsprotocol import types

from truemap.features.editor import Hover, hover_at, place_named
from truemap.features.notes import Notebook, notebook_of
from truemap.lsp.escaping import as_line, as_markdown
from truemap.lsp.root import Root
from truemap.lsp.session import Session
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.explanation import Explanation, NoteView
from truemap_graph.documents.impact import ReachingTest
from truemap_graph.documents.passages import SourceNote
from truemap_graph.notes.advisories import shown_state
from truemap_graph.refs import Ref
from truemap_graph.reports.guards import named_guards, verify_command
from truemap_graph.reports.markdown import code_span
from truemap_graph.reports.wording import count, shorten

_NOTES, _SOURCE_NOTES, _QUOTED_INSTRUCTIONS, _NAMED_INSTRUCTIONS, _TESTS = 6, 3, 2, 4, 2
_INLINE_TESTS = 3
_NEIGHBOURS = 3


async def hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    opened = session.open_document(params.text_document.uri)
    if not opened or session.settings.hover == "never":
        return None
    root, buffer = opened
    workspace, mapper = root.workspace, buffer.mapper
    line, column = mapper.place(params.position)
    is_markdown = "markdown" in (root.client.declares("text_document.hover.content_format") or ())
    kind = types.MarkupKind.Markdown if is_markdown else types.MarkupKind.PlainText

    def build(snapshot: Snapshot) -> types.Hover | None:
        found = hover_at(snapshot, buffer.path, line, column)
        if not found or (session.settings.hover == "notes" and not _has_notes(found.explanation)):
            return None
        style = _markdown(root, notebook_of(snapshot)) if is_markdown else _PLAIN
        content = types.MarkupContent(kind, "\n\n".join(_paragraphs(found, style)))
        return types.Hover(content, mapper.range(line, found.start, found.end))

    return await root.answer("cursor", lambda: workspace.query(build))


class _Style(NamedTuple):
    text: Callable[[str], str]
    code: Callable[[str], str]
    strong: Callable[[str], str]
    link: Callable[[str, str], str]
    """Links a label to a ref, to `path:line` or to `note:ID`."""

    def code_link(self, label: str, target: str = "") -> str:
        return self.link(self.code(label), target or label)


_PLAIN = _Style(as_line, as_line, str, lambda label, target: label)


def _markdown(root: Root, notebook: Notebook) -> _Style:
    def link(label: str, target: str) -> str:
        if not (place := place_named(notebook, target)):
            return label
        uri = root.uri(place.path).replace("(", "%28").replace(")", "%29")
        return f"[{label}]({uri}#L{place.line})"

    return _Style(as_markdown, code_span, "**{}**".format, link)


def _has_notes(known: Explanation) -> bool:
    """Instructions for the whole repository do not count, or every name would have a hover."""
    said = [each for each in known.source_notes if each.kind != "instructions" or each.ref != "./"]
    return bool(known.notes or said or known.relied_on_by or known.guard_of)


def _paragraphs(found: Hover, style: _Style) -> Iterator[str]:
    known = found.explanation
    domain = style.code_link(known.domain, known.domain_ref)
    heading = f"{style.strong('Truemap')} · {domain} ({style.text(known.domain_kind)})"
    if known.owners:
        names = ", ".join(style.text(each.name) for each in known.owners)
        links = (style.link(style.text(each.source), each.source) for each in known.owners)
        sources = ", ".join(dict.fromkeys(links))
        heading += f" · {'mainly' if known.owners[0].inferred else 'owned'} by {names} ({sources})"
    yield heading
    sources_of_owners = {each.source for each in known.owners}
    notes = [
        note
        for note in known.notes
        if shown_state(note) != "fresh" or f"note:{note.id}" not in sources_of_owners
    ]
    items = [_note(note, style, note.inherited_from) for note in notes[:_NOTES]]
    said = [each for each in known.source_notes if each.kind != "instructions"]
    items += (
        f"From the source, not reviewed ({style.code_link(f'{each.path}:{each.line}')}): "
        + style.text(shorten(each.text, 300))
        for each in said[:_SOURCE_NOTES]
    )
    if more := len(notes) + len(said) - len(items):
        items.append(f"and {more} more: {style.code(f'truemap explain {known.ref}')}")
    if items:
        yield "\n".join(f"- {item}" for item in items)
    if known.relied_on_by:
        items = [_note(note, style, note.anchors[0].current_ref) for note in known.relied_on_by]
        if more := known.relied_on_by_count - len(items):
            items.append(f"and {more:,} more: {style.code(f'truemap explain {known.ref}')}")
        yield "Relied on by:"
        yield "\n".join(f"- {item}" for item in items)
    if guarded := known.guard_of[:_NOTES]:
        items = [_note(note, style, note.anchors[0].current_ref) for note in guarded]
        if len(known.guard_of) > len(items):
            items.append(f"and more: {style.code(f'truemap explain {known.ref}')}")
        yield "Guard of:"
        yield "\n".join(f"- {item}" for item in items)
    shown = (*notes[:_NOTES], *known.relied_on_by, *guarded)
    if pending := [note.id for note in shown if note.freshness == "guarded"]:
        yield f"To run the guards: {style.code(verify_command(pending))}"
    if rules := [each for each in known.source_notes if each.kind == "instructions"]:
        yield from _instructions(rules, style)
    if found.summary and all(note.kind != "summary" for note in notes):
        yield f"Summary: {style.text(shorten(found.summary))}"
    yield from _dispatch(known, style)
    if known.tests:
        yield _tests(known.tests, style)
    yield from (f"Partial: {style.text(warning)}" for warning in known.warnings[:2])


def _dispatch(known: Explanation, style: _Style) -> Iterator[str]:
    """What a method overrides, what overrides it, and who calls it through an interface."""
    lists = {
        "Overrides or implements": known.overrides,
        "Overridden or implemented by": known.overridden_by,
        "Called through an interface or base by": known.callers,
    }
    for title, neighbours in lists.items():
        links = [
            style.code_link(each.ref.rpartition("::")[2], f"{each.path}:{each.line}")
            + (f" (line {each.line})" if each.via else "")
            for each in neighbours[:_NEIGHBOURS]
        ]
        if links:
            rest = len(neighbours) - len(links)
            yield f"{title}: {', '.join(links)}" + (f" and {rest:,} more" if rest else "")


def _tests(tests: tuple[ReachingTest, ...], style: _Style) -> str:
    named = []
    for test in tests[:_TESTS]:
        # A file of the product says nothing of the tests inside it, so they are named.
        inside = test.tests if test.inline else ()
        refs = {name: str(Ref(test.path, name)) for name in test.tests}
        text = style.code_link(test.path, next(iter(refs.values()), test.path))
        if inside:
            links = [style.code_link(name, refs[name]) for name in inside[:_INLINE_TESTS]]
            more = f" and {len(inside) - _INLINE_TESTS} more" * (len(inside) > _INLINE_TESTS)
            text = f"{', '.join(links)}{more} in {text}"
        if test.fallback:
            used = style.code_link(test.fallback.rpartition("::")[2], test.fallback)
            text += f" (no known call: it only uses {used})"
        named.append(text)
    rest = len(tests) - _TESTS
    return f"Tests: {', '.join(named)}" + (f" and {count(rest, 'more file')}" if rest > 0 else "")


def _instructions(rules: list[SourceNote], style: _Style) -> Iterator[str]:
    """Those for the whole repository are the same in every hover, so they are only named."""
    links = [style.code_link(each.path) for each in rules]
    rest = len(rules) - _NAMED_INSTRUCTIONS
    named = ", ".join(links[:_NAMED_INSTRUCTIONS]) + (f" and {rest} more" if rest > 0 else "")
    yield f"Instructions for agents, not reviewed: {named}"
    if narrow := [each for each in rules if each.ref != "./"][:_QUOTED_INSTRUCTIONS]:
        yield "\n".join(
            f"- {style.code(each.path)}: {style.text(shorten(each.text, 200))}" for each in narrow
        )


def _note(note: NoteView, style: _Style, anchor: str) -> str:
    state = shown_state(note)
    if state != "fresh":
        state = style.strong(state)
    elif note.rule:
        # Only the imports of one file were read.
        state = "not broken here"
    place = f", on {style.code_link(anchor)}" if anchor else ""
    kind = style.link(style.strong(note.kind.capitalize()), f"note:{note.id}")
    named = ", ".join(style.code_link(ref) + remark for ref, remark in named_guards(note))
    guards = f" Guarded by {named}." if named else ""
    return f"{kind} ({state}{place}): {style.text(shorten(note.text, 400))}{guards}"
