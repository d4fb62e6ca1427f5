"""What an editor shows and offers at a place in a file, free of LSP's types."""

from typing import TYPE_CHECKING

from truemap.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from truemap.features.editor.code_actions import CodeAction, code_actions_at
    from truemap.features.editor.completions import completions_at
    from truemap.features.editor.hover import Hover, hover_at, prepare
    from truemap.features.editor.live_findings import LiveFindings, PlacedFinding
    from truemap.features.editor.locations import (
        Place,
        count_notes,
        notes_by_place,
        place_named,
        workspace_symbols,
    )
    from truemap.features.editor.note_files import (
        is_document,
        line_to_write_on,
        links_in,
        parsed_document,
        saved_text,
        text_of,
    )
    from truemap.features.editor.note_list import notes_by_file
    from truemap.features.editor.packet_links import with_links
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "CodeAction",
    "Hover",
    "LiveFindings",
    "Place",
    "PlacedFinding",
    "code_actions_at",
    "completions_at",
    "count_notes",
    "hover_at",
    "is_document",
    "line_to_write_on",
    "links_in",
    "notes_by_file",
    "notes_by_place",
    "parsed_document",
    "place_named",
    "prepare",
    "saved_text",
    "text_of",
    "with_links",
    "workspace_symbols",
]
