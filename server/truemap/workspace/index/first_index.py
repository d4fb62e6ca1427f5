"""Builds a large first index in stages, and commits as it goes.

Servers answer from what is committed, and an interrupted build goes on from there. Each commit
leaves a state that an ordinary update can start from: every listed file has a blank stamp, so it
will be hashed again, and a file has edges only if they are current.
"""

import time
from collections import Counter
from collections.abc import Sequence

from truemap.workspace.index.changes import ChangeWriter, ReadTask
from truemap.workspace.index.progress import Progress
from truemap.workspace.index.stages import Stage, WantedFiles
from truemap.workspace.index.tasks import Job, relink_routes
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_analyzers.registry import language_of
from truemap_graph.search.corpus import group_of
from truemap_graph.store.cache.graph_index import UNFINISHED

COMMIT_SECONDS = 2.0
_SHARE_AT_RISK = 0.1
"""Later commits are rarer, since each rewrites more of the index: a kill loses about this much."""
_FILES_BETWEEN_LOOKS = 4


class FirstIndex:
    def __init__(self, changes: ChangeWriter, wanted: WantedFiles, report: Progress) -> None:
        self._changes, self._wanted, self._report = changes, wanted, report
        self._stage = Stage.SOURCE
        self._started = self._committed = time.monotonic()

    def build(self, tasks: Sequence[ReadTask]) -> None:
        """Run every stage. The caller commits the last."""
        stages = {path: _stage_of_file(path) for path, _ in tasks}
        early = [task for task in tasks if stages[task[0]] < Stage.EDGES]
        self._read(sorted(early, key=lambda task: stages[task[0]]), stages)
        self._changes.workers.do_meanwhile(lambda: self._commit(Stage.EDGES))
        for done, total in self._changes.link():
            self._commit_if_due()
            self._report("Linking", done, total)
        # An earlier build may have linked files and been interrupted before their routes.
        self._changes.writer.are_routes_outdated = True
        self._changes.workers.do_meanwhile(lambda: relink_routes(self._changes.writer))
        self._changes.workers.do_meanwhile(lambda: self._commit(Stage.REST))
        rest = [task for task in tasks if stages[task[0]] == Stage.REST]
        for done, _ in enumerate(self._changes.read(rest), 1):
            self._commit_if_due()
            self._report("Reading data", done, len(rest))
        # A few resolvers read a data file, and it may have changed since they did.
        for _ in self._changes.link():
            pass
        relink_routes(self._changes.writer)
        self._changes.writer.set_meta(UNFINISHED, None)

    def _read(self, tasks: list[ReadTask], stages: dict[str, Stage]) -> None:
        """Read files in the order given, but for those that someone waits for."""
        unread = {path for path, _ in tasks}
        left = Counter(stages[path] for path in unread)
        awaited = self._wanted.take() & unread

        def is_awaited(task: ReadTask) -> bool:
            return task[0] in awaited

        tasks.sort(key=is_awaited, reverse=True)
        for done, path in enumerate(self._changes.read(tasks), 1):
            unread.remove(path)
            left[stages[path]] -= 1
            ends_a_wait = awaited == {path}
            awaited.discard(path)
            if self._stage == Stage.SOURCE and not left[Stage.SOURCE]:
                self._commit(Stage.TESTS_AND_DOCS)
            elif ends_a_wait:
                self._commit(self._stage)
            else:
                self._commit_if_due()
            if done % _FILES_BETWEEN_LOOKS == 0 and (asked := self._wanted.take()):
                awaited.update(asked & unread)
                self._changes.workers.hurry(is_awaited)
                if not awaited:
                    self._commit(self._stage)
            self._report("Reading", done, len(tasks))

    def _commit_if_due(self) -> None:
        interval = max(COMMIT_SECONDS, _SHARE_AT_RISK * (self._committed - self._started))
        if time.monotonic() - self._committed >= interval:
            self._commit(self._stage)

    def _commit(self, stage: Stage) -> None:
        self._stage = stage
        # Until the cache is purged, the old row is the only sign that it must be.
        if not self._changes.needs_purge:
            self._changes.unlink_outdated()
            self._changes.writer.set_meta(UNFINISHED, int(stage))
            self._changes.writer.commit()
        self._committed = time.monotonic()


def _stage_of_file(path: str) -> Stage:
    """The stage in which a file is read."""
    group = group_of(file_kind(path))
    if group == "source":
        return Stage.SOURCE
    is_plain_data = group == "other" and not language_of(path) and not Job.is_resolvable(path)
    return Stage.REST if is_plain_data else Stage.TESTS_AND_DOCS
