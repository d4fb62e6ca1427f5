"""Reads a receipt with its records from the cache: they are most of it, and TOML is slow to parse.

The note's words and the reason are never cached. They come before the records in the file.
"""

from contextlib import suppress
from typing import Any

from truemap_graph.documents.notes import Receipt
from truemap_graph.errors import FormatError
from truemap_graph.notes.text_formats import decode, parse_receipt, parse_toml
from truemap_graph.store.committed.documents import Derive


def read_receipt(id: str, content: bytes, digest: str, derive: Derive) -> Receipt:
    text = decode(content)
    head = text.partition("\nanchors = [")[0]

    def records() -> dict[str, Any] | None:
        receipt = parse_receipt(id, text)
        fields = receipt.model_dump(include={"anchors", "guards"}, exclude_defaults=True)
        # The landmarks of an earlier release are plain words, and a file may be laid out by hand.
        if receipt.schema_version > 1 and not receipt.upgrades:
            with suppress(FormatError):
                return fields if parse_toml(Receipt, head, id=id, **fields) == receipt else None
        return None

    if fields := derive(f"{digest}:records", records):
        return parse_toml(Receipt, head, id=id, **fields)
    return parse_receipt(id, text)
