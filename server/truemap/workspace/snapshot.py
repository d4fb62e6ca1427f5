"""The immutable view of a workspace that features read: its files, notes, settings and index."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from truemap.workspace import locations
from truemap.workspace.files.contents import Contents
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.settings import read_config
from truemap.workspace.files.sparse import with_omitted_files
from truemap.workspace.history.authorship import Authors, Authorship
from truemap.workspace.history.history_index import HistoryIndex
from truemap.workspace.index.on_demand import resolve_edges
from truemap.workspace.index.reader import IndexReader
from truemap.workspace.index.stages import stage_reached, what_is_missing
from truemap_analyzers.git.runner import Git
from truemap_graph.search.history import NO_HISTORY, History
from truemap_graph.store.cache.graph_index import GraphIndex

if TYPE_CHECKING:
    from truemap_graph.documents.config import Config
    from truemap_graph.store.committed.documents import Documents
    from truemap_graph.store.committed.ledger_store import LedgerStore

IndexState = Literal["complete", "updating", "building", "unchecked"]
"""`updating`: answers come from its last state. `building`: they come from the stages of a first
index that are done. `unchecked`: no update has compared it with these files, so it may not be read.
"""

_UPDATING = "The index is being updated; this answer comes from its last state."


class IndexNeededError(Exception):
    """A feature asked for an `unchecked` index. `Workspace.query` updates it and asks again."""


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """An immutable view that any thread may read.

    An edit, a save or a review makes the workspace start another. Files, notes and settings are
    read when they are first asked for.
    """

    root: Path
    start: Path
    """The folder that the user named or stands in. A relative ref may count from it."""
    role: str
    """The role of the agent that reads. It sees no note that is narrowed to another."""
    files: FileSet
    git: Git
    contents: Contents
    work_tree_store: Callable[[], "LedgerStore"]
    """Called only when needed, since the store is slow to import."""
    index_reader: IndexReader
    authorship: Authorship
    history_index: HistoryIndex
    may_read_index: bool
    waits_for_history: bool
    """False in an editor, where a hover is better without authors than late."""
    commit: str = ""
    """The commit that this shows, if it does not show the work tree."""
    fixed_config: "Config | None" = None

    @property
    def config(self) -> "Config":
        from truemap_graph.documents.config import Config

        return self.written_config or self.files.memo("default config", Config)

    @property
    def written_config(self) -> "Config | None":
        """None if there are no settings, and then pydantic is not loaded."""
        return self.fixed_config or self.files.memo("config", read_config, self.root)

    @property
    def project(self) -> "LedgerStore":
        """The work tree's `.truemap/`. Writing goes through the workspace's own store."""
        return self.work_tree_store()

    @property
    def documents(self) -> "Documents":
        """The notes, patches and receipts, as the buffers and the disk or the commit have them."""
        if not self.commit:
            return self.files.memo("documents", self.project.load, self.files.overlays)
        from truemap.workspace.history.commits import documents_at

        return self.files.memo("documents", documents_at, self.git, self.commit, self.project)

    @property
    def index(self) -> GraphIndex:
        """The graph of the saved files. `index_state` says how complete it is."""
        if not self.may_read_index:
            raise IndexNeededError
        index = self.index_reader.connect()
        index.resolve_edges = partial(resolve_edges, self.files.disk, self.contents)
        return index

    @property
    def index_state(self) -> IndexState:
        if not self.may_read_index:
            return "unchecked"
        if not self.index.built:
            return "building"
        return "updating" if self.index_reader.is_being_updated() else "complete"

    @property
    def has_vectors(self) -> bool:
        return locations.vector_manifest_path(self.root).exists()

    def index_warnings(self) -> list[str]:
        """What a reader must know if an answer from the index may be partial."""
        state = self.index_state
        if state == "unchecked":
            raise IndexNeededError
        if state == "building":
            return [what_is_missing(stage_reached(self.index))]
        return [_UPDATING] if state == "updating" else []

    def authors(self) -> Authors:
        """The main authors by git history, or as many as are known if this may not wait."""
        if self.waits_for_history:
            return self.authorship.read(self.files.disk)
        if self.authorship.known is not None or self.index_state != "building":
            self.authorship.start_reading(self.files.disk)
        return self.authorship.known or {}

    def history(self) -> History:
        """The past commits that ranking weighs. They come after all stages of a first index."""
        is_early = self.index_state == "building"
        return NO_HISTORY if is_early else self.history_index.read(self.files.disk)

    def saved(self) -> "Snapshot":
        """The same without an editor's unsaved buffers."""
        return replace(self, files=self.files.variant(self.files.disk, {}))

    def with_omitted_files(self) -> "Snapshot":
        """The same with the files that a sparse checkout leaves out, read from git."""
        return replace(self, files=with_omitted_files(self.files))

    def at_commit(self, commit: str) -> "Snapshot":
        """The files and notes as a commit has them, under today's settings. It has no index."""
        from truemap.workspace.history.commits import CommitDisk, GitAtCommit

        disk = CommitDisk(self.git, commit, self.files.disk)
        return replace(
            self,
            files=self.files.variant(disk, {}),
            git=GitAtCommit(self.git, commit),
            commit=commit,
            may_read_index=False,
            fixed_config=self.config,
        )
