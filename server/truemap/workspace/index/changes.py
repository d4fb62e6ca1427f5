"""Writes changed files to the index: first their definitions and words, then their edges.

Every file is resolved again that changed, or whose resolver once asked a question that now has
another answer. So an update ends as a rebuild would.
"""

from collections.abc import Iterator, Sequence

from truemap.workspace.files.contents import Contents
from truemap.workspace.files.listing import Listing
from truemap.workspace.files.settings import SEALED
from truemap.workspace.files.withholding import WITHHELD
from truemap.workspace.index import dependencies
from truemap.workspace.index.progress import Progress, Update
from truemap.workspace.index.tasks import (
    Extracted,
    IndexedHashes,
    Job,
    crashed_extraction,
    crashed_resolution,
    extract_files,
    relink_routes,
    resolve_files,
)
from truemap.workspace.workers import Workers
from truemap_analyzers.registry import language_of
from truemap_graph.refs import folders_above
from truemap_graph.store.cache.graph_index import FileRow, GraphIndex
from truemap_graph.store.cache.graph_stamps import StampChanges
from truemap_graph.store.cache.graph_writer import GraphWriter

ReadTask = tuple[str, str]
"""A file that may have changed, and the hash under which it is indexed, if it is."""


class ChangeWriter:
    """The steps of one update. `read` and `link` yield after each file, so that whoever drives
    them can report progress, or commit."""

    def __init__(
        self,
        job: Job,
        index: GraphIndex,
        found: StampChanges,
        writer: GraphWriter,
        workers: Workers,
    ) -> None:
        """Removes the files that are gone."""
        self._job, self._index, self._found = job, index, found
        self.writer, self.workers = writer, workers
        self.result = Update(len(found.removed))
        self.needs_purge = False
        """Whether a file that was in the index is now sealed or withheld."""
        self.unlinked: set[str] = set()
        self._has_links = index.has_links()
        self._new_answers: set[int] = set()
        for path in found.removed:
            writer.remove_file(path)
        if self._has_links:
            for path in _came_or_went(job.disk.listing, found):
                self._new_answers.update(dependencies.about_presence_of(path))

    def apply(self, tasks: Sequence[ReadTask], report: Progress) -> None:
        """Do the whole update, within the caller's transaction."""
        for done, _ in enumerate(self.read(tasks), 1):
            report("Reading", done, len(tasks))
        for done, total in self.link():
            report("Linking", done, total)
        relink_routes(self.writer)

    def read(self, tasks: Sequence[ReadTask]) -> Iterator[str]:
        """Analyse and write the files whose hash has changed. Yields each task's path."""
        job = self._job
        for path, read in self.workers.run(
            extract_files, crashed_extraction, job, tasks, lambda task: job.disk.size(task[0])
        ):
            if read is not None:
                self._write_file(path, read)
            yield path

    def unlink_outdated(self) -> None:
        """Drop the edges of the files whose resolvers would now be given another answer."""
        if self._new_answers:
            askers = dependencies.files_that_asked(self._new_answers, self._index.questions())
            for path in list(map(self._index.path_of, askers)):
                self.writer.unlink(path)
                self.unlinked.add(path)
            self._new_answers.clear()

    def link(self) -> Iterator[tuple[int, int]]:
        """Resolve the files that lack edges. Yields how many are done, and how many there are."""
        self.unlink_outdated()
        pending, self.unlinked = sorted(filter(Job.is_resolvable, self.unlinked)), set()
        job = self._job._replace(hashes=IndexedHashes(self._index))
        self._has_links |= bool(pending)
        self.result = self.result._replace(resolved=self.result.resolved + len(pending))
        for done, resolved in enumerate(
            self.workers.run(resolve_files, crashed_resolution, job, pending), 1
        ):
            # Here the workers are busy meanwhile, which they would not be at the end.
            self.writer.search.flush()
            self.writer.set_edges(resolved)
            yield done, len(pending)

    def _write_file(self, path: str, read: Extracted) -> None:
        if self._has_links:
            self._new_answers.add(dependencies.text_of(path))
        if before := None if path in self._found.added else self._index.file(path):
            self._new_answers.update(
                _interface_answers(self._job.contents, self._index, before, read)
            )
            self.writer.remove_file(path)
            is_hidden = read.row.skipped.startswith((SEALED, WITHHELD))
            self.needs_purge |= is_hidden and not before.skipped
        self.writer.add_file(read.row, read.definitions, read.terms)
        self.unlinked.add(path)
        self.result = self.result._replace(changed=self.result.changed + 1)


def _came_or_went(listing: Listing, found: StampChanges) -> set[str]:
    """The files that were added or removed, and the folders that appeared or vanished with them."""
    paths = found.added | found.removed
    folders = {folder for path in paths for folder in folders_above(path)}
    if folders:
        before = Listing(dict.fromkeys((listing.stamps.keys() - found.added) | found.removed, ""))
        paths.update(each for each in folders if listing.exists(each) != before.exists(each))
    return paths


def _interface_answers(
    contents: Contents, index: GraphIndex, before: FileRow, found: Extracted
) -> Iterator[int]:
    """The questions about a file's interface that an edit answers differently."""
    path = before.path
    if before.interface_hash == found.row.interface_hash:
        return
    try:
        old, new = (
            contents.stored_interface(language_of(path), row.hash) for row in (before, found.row)
        )
    except KeyError:
        yield from dependencies.about_any_edit(path)
        return
    names = {each.name for each in index.symbols(path)} ^ {name for name, *_ in found.definitions}
    yield from dependencies.about_edit(path, old, new, names)
