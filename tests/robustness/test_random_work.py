"""After each step of random work, a workspace that lives on answers as one with no cache does.

TRUEMAP_TEST_SEEDS runs more and longer seeds. Each takes the next language's conformance sample.
For one seed in two it lies in `vendor/`, where calls are resolved on demand.
"""

import os
import posixpath
import random
import re
import shutil
from contextlib import suppress

import pytest

from marked_code import FOLDER, load
from robustness.story import difference
from snapshots import snapshot
from truemap.features.check.report import check
from truemap.features.context import context, search
from truemap.features.notes import notebook_of
from truemap.features.review.decisions import accept_patches, reject_patches
from truemap.features.review.lists import list_notes
from truemap.features.review.proposals import propose_changes, propose_notes
from truemap.features.suggestions import accept_suggestions, dismiss_suggestions, suggest
from truemap.workspace import locations
from truemap.workspace.index import first_index, seeds
from truemap.workspace.index import update as indexing
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.packet import Query
from truemap_graph.errors import TruemapError
from truemap_graph.refs import Ref
from truemap_graph.store import files

SEEDS = int(os.environ.get("TRUEMAP_TEST_SEEDS", "2"))
STEPS = 25 if "TRUEMAP_TEST_SEEDS" in os.environ else 9
FIRST = ["python.txt", "typescript.txt"]
SAMPLES = list(dict.fromkeys(FIRST + sorted(os.listdir(FOLDER / "languages"))))
BESIDE = """
    --- README.md
    # Shop
    See [the stock](stock.toml), `Store` and `settings.py`.
    --- stock.toml
    [shelf]
    size = 3
    --- settings.py
    import os
    SIZE = os.environ["SHELF_SIZE"]
    def release(stock, item):
        # This must never be called twice for one item, or the stock is corrupted.
        stock.append(item)
    def receipt(items):
        # The caller must not change the list afterwards, since it is never copied.
        return {"items": items}
    --- test_settings.py
    from settings import receipt
    def test_receipt():
        assert receipt([])
"""


class KilledError(Exception):
    pass


class Worker:
    """Each method that takes no argument is a step."""

    def __init__(self, repo, chance):
        self.repo, self.chance = repo, chance
        self.workspace = Workspace(repo.root)
        self.original = {path: repo.read(path) for path in self._paths()}
        self.accepted = 0

    def edit_a_line(self):
        lines = self.repo.read(path := self._path()).splitlines(keepends=True) or [""]
        at, other = self.chance.randrange(len(lines)), self.chance.choice(lines)
        lines[at] = self.chance.choice(("", "\n" + lines[at], lines[at] + other))
        self.repo.write_bytes(path, "".join(lines).encode())

    def rename_a_name(self):
        names = sorted({node.ref.rpartition(":")[2].rpartition(".")[2] for node in self._nodes()})
        old, new = self.chance.choice(names), self.chance.choice(names + [None] * len(names))
        for path in self.chance.choice((self._paths(), [self._path()], [self._path()])):
            text = re.sub(
                rf"\b{re.escape(old)}\b", lambda _: new or old[::-1], self.repo.read(path)
            )
            self.repo.write_bytes(path, text.encode())

    def undo(self):
        path = self.chance.choice(sorted(self.original))
        self.repo.write_bytes(path, self.original[path].encode())

    def copy_or_move_a_file(self):
        old, folder = self._path(), posixpath.dirname(self._path())
        name = self.chance.choice(("", "", "new_")) + posixpath.basename(old)
        text = self.repo.read(old)
        if self.chance.random() < 0.7:
            (self.repo.root / old).unlink()
        self.repo.write_bytes(posixpath.join(folder, name), text.encode())

    def move_a_folder(self):
        if folder := posixpath.dirname(self._path()):
            new = folder[:-1] if folder.endswith("2") else f"{folder}2"
            with suppress(OSError):
                (self.repo.root / folder).rename(self.repo.root / new)

    def vendor_or_adopt_a_folder(self):
        folder = posixpath.dirname(self._path())
        new = folder.removeprefix("vendor/") if "vendor/" in folder else f"vendor/{folder}"
        if folder and not (self.repo.root / new).exists():
            with suppress(OSError):
                os.renames(self.repo.root / folder, self.repo.root / new)

    def generate_or_adopt_a_file(self):
        text = self.repo.read(path := self._path())
        header = "# @generated\n" if path.endswith((".py", ".rb", ".toml")) else "// @generated\n"
        text = text.replace(header, "") if header in text else text.replace("\n", f"\n{header}", 1)
        self.repo.write_bytes(path, text.encode())

    def delete_a_file(self):
        if len(self._paths()) > 4:
            (self.repo.root / self._path()).unlink()

    def seal_or_unseal(self):
        sealed = self.chance.choice(([], [], [self._path()]))
        self.repo.write_bytes(".truemap/config.toml", f"sealed = {sealed}".encode())

    def switch_branch(self):
        self.repo.commit()
        self.repo.git("switch", "--quiet", self.chance.choice(("main", "other", "third")))

    def commit(self):
        self.repo.commit(f"Fix {self.chance.choice(self._nodes()).ref} in the store")

    def lose_the_index_and_interrupt_the_next(self):
        """Then change a file under the unfinished index."""
        reports_left = self.chance.randrange(2 * len(self._paths()))

        def progress(*_):
            nonlocal reports_left
            if (reports_left := reports_left - 1) < 0:
                raise KilledError

        self.workspace.index_reader.discard()
        with pytest.MonkeyPatch.context() as patched, suppress(KilledError):
            patched.setattr(indexing, "LARGE_UPDATE", 1)
            patched.setattr(first_index, "COMMIT_SECONDS", 0)
            patched.setattr(first_index, "_SHARE_AT_RISK", 0)
            Workspace(self.repo.root).update_index(progress=progress)
        self.chance.choice((self.edit_a_line, self.copy_or_move_a_file, self.seal_or_unseal))()

    def settle_a_suggestion(self):
        chosen = self.workspace.query(suggest).suggestions[:1]
        if chosen and self.chance.random() < 0.7:
            accept_suggestions(self.workspace, chosen, via="cli")
        else:
            dismiss_suggestions(self.workspace, chosen)

    def propose(self):
        if (notes := self._notes()) and self.chance.random() < 0.5:
            action = self.chance.choice(("confirm", "confirm", "retire"))
            propose_changes(self.workspace, action, [self.chance.choice(notes).id], via="cli")
            return
        ref = self.chance.choice(self._nodes()).ref
        if self.chance.random() < 0.2:
            ref = (posixpath.dirname(self._path()) or ".") + "/"
        watch = self.chance.choice(("code", "code", "signature"))
        note = {"kind": "invariant", "text": f"{self.chance.random()}", "watch": watch}
        guards = ["test_settings.py::test_receipt"] * (self.chance.random() < 0.3)
        propose_notes(self.workspace, [{**note, "anchors": [ref], "guards": guards}], via="cli")

    def review(self):
        self.propose()
        patches = sorted(self.workspace.query(list_notes).patches, key=lambda each: each.id)
        decide = self.chance.choice(
            (accept_patches, accept_patches, accept_patches, reject_patches)
        )
        decide(self.workspace, [self.chance.choice(patches).id], via="cli")
        self.accepted += decide is accept_patches

    def _paths(self):
        found = (path.relative_to(self.repo.root) for path in self.repo.root.glob("[!.]*/**/*"))
        found = (*found, *(path.name for path in self.repo.root.glob("[!.]*")))
        return sorted({str(path) for path in found if (self.repo.root / path).is_file()})

    def _path(self):
        return self.chance.choice(self._paths())

    def _nodes(self):
        return snapshot(self.workspace).nodes

    def _notes(self):
        return sorted(self.workspace.query(list_notes).notes, key=lambda each: each.text)


def notes_by_path(workspace):
    """As a hook finds them: in a new process, with only the cache to go by."""
    notebook = notebook_of(workspace.snapshot())
    return {
        path: sorted(note.id for note in notebook.governing(Ref(path)) + notebook.within(Ref(path)))
        for path in notebook.files.listing.stamps
    }


def assert_no_caller_is_lost(index):
    """The edges into each definition are those that lead there from any file."""
    paths = [row.path for row in index.files()]
    edges = {edge for path in paths for edge in index.edges_from(Ref(path))}
    for ref in {edge.target for edge in edges if edge.target.name}:
        assert set(index.edges_into(ref)) == {edge for edge in edges if ref.contains(edge.target)}


def answers(workspace):
    def ask():
        workspace.refresh()
        found = (snapshot(workspace), workspace.query(check), workspace.query(list_notes))
        found += (workspace.query(search, "store cart total"),)
        assert_no_caller_is_lost(workspace.indexed_snapshot().index)
        packet = workspace.query(context, Query(task="fix the store's total"))
        return [
            *(each.model_dump() for each in found),
            [each.ref for each in packet.symbols],
            [each.id for each in workspace.query(suggest).suggestions],
            workspace.indexed_snapshot().index.incomplete_files(),
            notes_by_path(Workspace(workspace.root)),
        ]

    return workspace.answer(ask)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_graph_and_the_verdicts_equal_a_rebuilds(repo, monkeypatch, tmp_path, seed):
    chance = random.Random(seed)
    monkeypatch.setattr("secrets.choice", random.Random(seed).choice)
    # The text of reviewed code cannot be rebuilt, so both caches share it.
    monkeypatch.setattr(locations, "reviewed_code_path", lambda: tmp_path / "reviewed.sqlite")
    # So that a file's times are trusted, and a few files make an update start from a copy.
    monkeypatch.setattr(files, "_TRUSTED_AGE_NS", 30_000_000)
    for module in (indexing, seeds) * chance.randrange(2):
        monkeypatch.setattr(module, "LARGE_UPDATE", 3)
    turn, number = divmod(seed, len(SAMPLES))
    sample = load(f"languages/{SAMPLES[number]}").fixture
    if (turn + number) % 2:
        sample = re.sub(r"(?m)^--- ", "--- vendor/shop/", sample)
    repo.write(sample).write(BESIDE)
    worker = Worker(repo, chance)
    steps = [name for name in vars(Worker) if name[0] != "_"] + ["review", "edit_a_line", "undo"]
    while worker.accepted < 3:
        with suppress(TruemapError):
            worker.review()
    repo.commit()
    for branch in ("other", "third"):
        repo.git("branch", branch)
    done, seen = [], []
    for step in chance.choices(steps, k=STEPS):
        done.append(step)
        with suppress(TruemapError):
            getattr(worker, step)()
        with monkeypatch.context() as patched:
            patched.setenv("TRUEMAP_CACHE_DIR", str(tmp_path / "empty cache"))
            seen.append(answers(Workspace(repo.root)))
        shutil.rmtree(tmp_path / "empty cache")
        kept = answers(worker.workspace)
        assert kept == seen[-1], f"after {done}:\n{difference(seen[-1], kept)}"
    assert len(set(map(repr, seen))) > STEPS // 3
