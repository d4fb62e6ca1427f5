"""Brings the index up to date on request, and says what it holds."""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from truemap.workspace.workspace import Workspace

if TYPE_CHECKING:
    from truemap_graph.documents.status import IndexReceipt


class Indexed(NamedTuple):
    """The result of indexing.

    It is plain data, so that a run with no changes never loads pydantic.
    """

    changed: int
    counts: dict[str, int]
    revision: str
    skipped: dict[str, str]
    problems: dict[str, str]

    def skipped_by_reason(self) -> list[tuple[str, int]]:
        return Counter(self.skipped.values()).most_common()

    def document(self) -> "IndexReceipt":
        from truemap_graph.documents.status import FileIssue, IndexReceipt

        def issues(reasons: dict[str, str]) -> tuple[FileIssue, ...]:
            return tuple(FileIssue(path=path, reason=why) for path, why in sorted(reasons.items()))

        return IndexReceipt(
            **self.counts,  # type: ignore[arg-type]
            changed_files=self.changed,
            revision=self.revision,
            skipped=issues(self.skipped),
            problems=issues(self.problems),
        )


def build_index(workspace: Workspace, *, rebuild: bool = False) -> Indexed:
    update = workspace.update_index(rebuild=rebuild)
    workspace.history_index.update(workspace.snapshot().files.disk)
    index = workspace.index_reader.connect()
    with index.reading():
        incomplete = index.incomplete_files()
        skipped = {row.path: row.skipped for row in incomplete if row.skipped}
        return Indexed(
            update.changed if update else 0,
            index.counts(),
            index.meta("revision", ""),
            skipped | workspace.snapshot().files.listing.refused,
            {row.path: row.problem for row in incomplete if row.problem},
        )
