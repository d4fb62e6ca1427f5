"""Builds, writes and parses bundles, and names a bundle's branch on a git remote."""

import json
from collections.abc import Iterable

from truemap_graph.documents.sharing import Bundle, SharedNote
from truemap_graph.errors import FormatError, TruemapError
from truemap_graph.notes.text_formats import parse_json, validate

MAX_BUNDLE_BYTES = 10_000_000
TOO_LARGE = f"it is larger than {MAX_BUNDLE_BYTES // 1_000_000} MB"
BRANCHES = "truemap/"


def make_bundle(
    publisher: str, scope: str, topics: Iterable[str], documents: Iterable[SharedNote], now: str
) -> Bundle:
    fields = {
        "publisher": publisher,
        "scope": scope,
        "topics": sorted(set(topics)),
        "exported_at": now,
        "documents": sorted(documents, key=lambda each: each.id),
    }
    bundle = validate(Bundle, {**fields, "checksum": ""})
    return bundle.model_copy(update={"checksum": bundle.expected_checksum()})


def format_bundle(bundle: Bundle) -> bytes:
    data = f"{json.dumps(bundle.stored_fields(), indent=1, ensure_ascii=False)}\n".encode()
    if len(data) > MAX_BUNDLE_BYTES:
        raise TruemapError(f"no one could import this bundle: {TOO_LARGE}; export fewer topics")
    return data


def parse_bundle(data: bytes) -> Bundle:
    bundle = parse_json(Bundle, data)
    if bundle.checksum != bundle.expected_checksum():
        raise FormatError("it was damaged or edited, and does not match its checksum")
    return bundle


def branch_of(bundle: Bundle) -> str:
    return f"{BRANCHES}{bundle.scope}/{bundle.publisher}"
