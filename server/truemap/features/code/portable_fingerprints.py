"""Fingerprints a file so that every checkout of one commit agrees, whatever git converted in it."""

import hashlib
import mimetypes
import re
from contextlib import suppress

from truemap.workspace.files.attributes import Conversion, conversion_of, tracked_links
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.settings import SEALED
from truemap.workspace.files.sparse import NotFetchedError
from truemap_analyzers.layout.file_kinds import suffix_of
from truemap_analyzers.parsing.source import MAX_FILE_BYTES
from truemap_analyzers.registry import language_of
from truemap_graph.errors import UnreadableError
from truemap_graph.fingerprint import Fingerprint
from truemap_graph.refs import Ref

LFS_SCHEME = "lfs/1"
LFS_POINTER = "a Git LFS pointer; run `git lfs pull`"

_POINTER = re.compile(
    rb"version https://\S+\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize (\d+)\s*"
)
_LARGEST_POINTER = 1024
_EXPANDED_IDENT = re.compile(rb"\$Id:[^$\n]*\$")
_CHUNK_BYTES = 1_000_000


def portable_fingerprint(files: FileSet, ref: Ref) -> Fingerprint | None:
    """As `FileSet.fingerprint`, with `ident` and `working-tree-encoding` undone. A whole file in
    Git LFS is known by the SHA-256 of its content, which its pointer states too."""
    conversion = conversion_of(files.disk, ref.path)
    if conversion is None:
        return files.fingerprint(ref)
    if not conversion.lfs:
        source = _unconverted(files, ref.path, conversion)
        stored = files.memo(("as stored", ref.path), files.variant, files.disk, {ref.path: source})
        return stored.fingerprint(ref)
    pointer = _pointer(files, ref.path)
    if ref.name and pointer:
        raise UnreadableError(LFS_POINTER)
    if ref.name:
        return files.fingerprint(ref)
    if files.disk.is_sealed(ref.path):
        raise UnreadableError(SEALED)
    if ref.path in files.overlays and files.is_edited(ref.path):
        return byte_fingerprint(hashlib.sha256(files.overlays[ref.path]).hexdigest(), LFS_SCHEME)
    return byte_fingerprint(
        pointer[1].decode() if pointer else files.disk.hash_of_bytes(ref.path), LFS_SCHEME
    )


def portable_member(files: FileSet, path: str) -> Fingerprint:
    """Fingerprint a file of a folder. It may be binary, too large, sealed or a symbolic link."""
    try:
        if _stands_for_a_link(files, path):
            return byte_fingerprint("")
        found = portable_fingerprint(files, Ref(path))
    except NotFetchedError:
        raise
    except UnreadableError:
        return byte_fingerprint(_hash_without_line_ends(files, path))
    assert found is not None
    # A folder may keep a file that never parses. Only a buffer's errors are taken to be passing.
    return byte_fingerprint(found.text) if found.damaged and not files.is_edited(path) else found


def is_pointer_to_text(files: FileSet, path: str) -> bool:
    """Whether a file is a Git LFS pointer to what would probably be read as text."""
    conversion = conversion_of(files.disk, path)
    pointer = None
    with suppress(UnreadableError):
        pointer = _pointer(files, path) if conversion and conversion.lfs else None
    if not pointer or int(pointer[2]) > MAX_FILE_BYTES:
        return False
    kind = mimetypes.types_map.get(suffix_of(path), "")
    return bool(language_of(path)) or kind.startswith("text/") or kind.endswith("xml")


def byte_fingerprint(content_hash: str, scheme: str = "") -> Fingerprint:
    """The fingerprint of content in which every byte counts."""
    return Fingerprint(scheme, content_hash, content_hash, content_hash, content_hash, content_hash)


def _unconverted(files: FileSet, path: str, conversion: Conversion) -> bytes:
    source = None
    if conversion.encoding and path not in files.overlays and not files.disk.is_read_from_git(path):
        with suppress(LookupError, UnicodeError, OSError), files.disk.open_bytes(path) as file:
            if len(data := file.read(MAX_FILE_BYTES + 1)) <= MAX_FILE_BYTES:
                source = data.decode(conversion.encoding.upper().removesuffix("-BOM")).encode()
    source = files.unmasked.content(path).source if source is None else source
    return _EXPANDED_IDENT.sub(b"$Id$", source) if conversion.ident else source


def _pointer(files: FileSet, path: str) -> re.Match[bytes] | None:
    if files.disk.is_sealed(path):
        return None
    try:
        with files.disk.open_bytes(path) as file:
            return _POINTER.fullmatch(file.read(_LARGEST_POINTER))
    except OSError as error:
        raise UnreadableError((error.strerror or "cannot be read").lower()) from None


def _stands_for_a_link(files: FileSet, path: str) -> bool:
    """Whether a plain file holds just the target of the link that git tracks in its place."""
    if not (blob := tracked_links(files.disk).get(path)):
        return False
    target = files.unmasked.content(path).source
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    stored = b"blob %d\0%b" % (len(target), target)
    return hashlib.new(algorithm, stored, usedforsecurity=False).hexdigest() == blob


def _hash_without_line_ends(files: FileSet, path: str) -> str:
    """As `Disk.hash_of_bytes`, but CRLF counts as LF in text that is too large to read."""
    hashed = hashlib.sha256()
    try:
        with files.disk.open_bytes(path) as file:
            chunk = file.read(_CHUNK_BYTES)
            is_text = b"\0" not in chunk[:8000]
            while chunk:
                chunk += file.read(1) if chunk.endswith(b"\r") else b""
                hashed.update(chunk.replace(b"\r\n", b"\n") if is_text else chunk)
                chunk = file.read(_CHUNK_BYTES)
    except NotFetchedError:
        raise
    except (UnreadableError, OSError):
        return ""
    return hashed.hexdigest()
