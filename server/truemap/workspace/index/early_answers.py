"""Lets a server answer during a long first index, by having the files that matter read first."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from truemap.workspace.files.disk import Disk
from truemap.workspace.index.stages import Stage, WantedFiles, stage_reached
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind, is_program_text
from truemap_graph.errors import UnreadableError
from truemap_graph.refs import parent_folder, parse_ref
from truemap_graph.search.corpus import group_of

POLL_SECONDS = 0.02
QUICK_BYTES = 3_000_000
"""Less code than this is indexed in about two seconds, so a whole answer is worth the wait."""
_LIKELY_FILES = 40
_NEIGHBOURS = 30


class Subject(NamedTuple):
    """What a request is about. One that needs the whole index has no subject."""

    words: str = ""
    refs: Sequence[str] = ()


def ask_for_files(snapshot: Snapshot, subject: Subject | None) -> list[str] | None:
    """Have the files that a request concerns read first, and return them.

    None if the request should wait for the whole index, or that is there already.
    """
    disk, stage = snapshot.files.disk, stage_reached(snapshot.index_reader.connect())
    if subject is None or stage == Stage.DONE or _is_quick_to_index(disk):
        return None
    refs = {text: parse_ref(text, disk.listing.exists) for text in subject.refs}
    paths = [ref.path for ref in refs.values() if ref and not ref.is_folder]
    words = " ".join((subject.words, *(ref.name if ref else text for text, ref in refs.items())))
    if stage == Stage.SOURCE and words.strip():
        from truemap_graph.search.rough_ranking import likely_files

        source = (path for path in disk.listing.stamps if group_of(file_kind(path)) == "source")
        paths += likely_files(words, source, lambda path: _bytes_of(disk, path), _LIKELY_FILES)
    WantedFiles(snapshot.index_reader.path).add(paths)
    return paths


def are_read(snapshot: Snapshot, paths: Sequence[str]) -> bool:
    """Whether the index has the files that `ask_for_files` returned. With none, all of source."""
    index = snapshot.index_reader.connect()
    return all(map(index.hash, paths)) if paths else stage_reached(index) > Stage.SOURCE


def ask_for_open_file(snapshot: Snapshot, path: str) -> None:
    """Have a file that an editor opened read first, with its neighbours in its folder."""
    if not snapshot.index_reader.connect().built:
        beside = snapshot.files.children(parent_folder(path))[:_NEIGHBOURS]
        WantedFiles(snapshot.index_reader.path).add([path, *beside])


def _is_quick_to_index(disk: Disk) -> bool:
    sizes = map(disk.size, filter(is_program_text, disk.listing.stamps))
    return all(total < QUICK_BYTES for total in accumulate(sizes))


def _bytes_of(disk: Disk, path: str) -> bytes:
    with suppress(UnreadableError):
        return disk.read(path).source
    return b""
