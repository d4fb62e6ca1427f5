"""Turns the files in `.truemap/` into documents, and back.

It needs pydantic, so the stores import it only when they have a file to read or write.
"""

from typing import TYPE_CHECKING

from truemap_graph.documents.notes import Note, Patch, Receipt
from truemap_graph.errors import TruemapError
from truemap_graph.notes.text_formats import (
    decode,
    format_note,
    format_patch,
    format_receipt,
    format_toml,
    parse_note,
    parse_patch,
    parse_receipt,
)
from truemap_graph.store.committed.layout import (
    MAX_DOCUMENT_BYTES,
    NOTES,
    PATCHES,
    PUBLIC,
    RECEIPTS,
    SETTLED,
    path_of,
)

if TYPE_CHECKING:
    from truemap_graph.documents.sharing import Publication
    from truemap_graph.documents.suggestions import SettledSuggestion

    Written = Note | Patch | Receipt | Publication | SettledSuggestion


def parse_document(folder: str, id: str, content: bytes) -> Note | Patch | Receipt:
    parse = parse_note if folder == NOTES else parse_patch if folder == PATCHES else parse_receipt
    return parse(id, decode(content))


def format_document(document: "Written") -> tuple[str, bytes]:
    name = document.id
    if isinstance(document, Note):
        folder, text = NOTES, format_note(document)
    elif isinstance(document, Patch):
        folder, text = PATCHES, format_patch(document)
    elif isinstance(document, Receipt):
        folder, text = RECEIPTS, format_receipt(document)
    else:
        from truemap_graph.documents.suggestions import SettledSuggestion

        folder, text = PUBLIC, format_toml(document)
        if isinstance(document, SettledSuggestion):
            folder, name = SETTLED, f"{document.id}.{document.decision}"
    path, data = path_of(folder, name), text.encode()
    if len(data) > MAX_DOCUMENT_BYTES:
        raise TruemapError(
            f"{path} would be larger than {MAX_DOCUMENT_BYTES // 1_000_000} MB, and could not be "
            "read again; tie the note to less code"
        )
    return path, data
