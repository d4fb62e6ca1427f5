"""Finds the passages of docs that name the definitions that a change touched."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from truemap.features.code.changes import Change
from truemap.features.code.source_notes import names_definition
from truemap.workspace.files.pages import page_at, page_kinds
from truemap.workspace.files.vocabulary import files_declaring
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_analyzers.prose.code_words import is_code
from truemap_analyzers.prose.mentions import Mention, Passage, symbol_parts
from truemap_analyzers.prose.page_kinds import is_withdrawn
from truemap_graph.documents.passages import DocPassage
from truemap_graph.facts import CONSTRUCTORS
from truemap_graph.refs import Ref

MOST_PASSAGES = 20

_MOST_DEFINITIONS = 100
_LONGEST_TEXT = 240
_PAGE_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc", ".rst", ".txt", "rules")
_WITHOUT_PROSE = re.compile(r"\[[^\]]+\]: |\.\. auto\w+::")
_COMPOUND = re.compile(r"\w_\w|[a-z][A-Z]")


def passages_naming(snapshot: Snapshot, changes: Iterable[Change]) -> tuple[list[DocPassage], int]:
    """Up to `MOST_PASSAGES`, and how many more there are. The largest changes come first, and
    definitions take turns, so that one which is named everywhere does not crowd out the rest."""
    altered = [
        each
        for each in changes
        if each.ref.name and each.state != "added"
        if is_code(each.ref.path) and file_kind(each.ref.path) == "source"
    ]
    altered.sort(key=lambda each: -each.size)
    found: dict[tuple[str, int], DocPassage] = {}
    for ref in dict.fromkeys(_as_docs_name_it(each.ref) for each in altered[:_MOST_DEFINITIONS]):
        for path, passage, mention in _mentions_of(snapshot, ref):
            first = DocPassage(
                path=path, line=mention.line, text=_around(passage, mention), refs=()
            )
            known = found.get((path, passage.line), first)
            refs = tuple(dict.fromkeys((*known.refs, str(ref))))
            found[path, passage.line] = known.model_copy(update={"refs": refs})
    listed = Counter[str]()

    def turn(passage: DocPassage) -> int:
        listed[passage.refs[0]] += 1
        return listed[passage.refs[0]]

    passages = sorted(found.values(), key=turn)
    return passages[:MOST_PASSAGES], len(passages[MOST_PASSAGES:])


def _as_docs_name_it(ref: Ref) -> Ref:
    """Docs call a constructor by the name of its class."""
    owner, _, name = ref.name.rpartition(".")
    is_constructor = name in (*CONSTRUCTORS, owner.rpartition(".")[2])
    return Ref(ref.path, owner) if owner and is_constructor else ref


def _mentions_of(snapshot: Snapshot, ref: Ref) -> Iterator[tuple[str, Passage, Mention]]:
    files, word = snapshot.files, ref.name.rpartition(".")[2]
    kinds = page_kinds(files)
    for path in files.containing((word,), _PAGE_SUFFIXES):
        kind = kinds.get(path, "history")
        if kind == "history" or (kind == "decision" and is_withdrawn(files.text(path) or "")):
            continue
        page = page_at(path, files, snapshot.contents)
        for mention in page.mentions:
            passage = page.passages[mention.passage]
            is_current = not passage.is_past and not _WITHOUT_PROSE.match(passage.text)
            is_candidate = is_current and mention.kind in ("code", "role") and word in mention.text
            if is_candidate and _names(snapshot, mention.text, ref):
                yield path, passage, mention


def _names(snapshot: Snapshot, text: str, ref: Ref) -> bool:
    if text == str(ref):
        return True
    parts, own = symbol_parts(text), ref.name.split(".")
    if parts[-1:] != own[-1:]:
        return False
    if len(own) == 1 or parts[-2:] == own[-2:]:
        # A namespace, as in Ruby and C#, is often left out.
        name = ".".join(own[-len(parts) :])
        return names_definition(snapshot, parts, Ref(ref.path, name))
    if len(parts) > 1:
        # An instance is usually called after its class.
        return parts[-2].replace("_", "") == own[-2].lower()
    others = files_declaring(own[-1], snapshot.files, snapshot.contents)
    is_unique = all(path == ref.path or file_kind(path) != "source" for path in others)
    return is_unique and (bool(_COMPOUND.search(text)) or "(" in text or text[0].isupper())


def _around(passage: Passage, mention: Mention) -> str:
    text = passage.text
    start = max(0, min(text.find(mention.text) - _LONGEST_TEXT // 3, len(text) - _LONGEST_TEXT))
    end = start + _LONGEST_TEXT
    return f"{'…' * bool(start)}{text[start:end]}{'…' * (end < len(text))}"
