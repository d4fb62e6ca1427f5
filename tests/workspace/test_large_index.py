"""What keeps a large repository's index small, and its memory bounded, changes no answer."""

from snapshots import snapshot
from truemap.features.code.ranking import rank
from truemap.workspace import locations, workers
from truemap.workspace.files.contents import Contents
from truemap.workspace.index import tasks
from truemap.workspace.workspace import Workspace
from truemap_graph.store.cache import graph_writer
from truemap_graph.store.cache.content_cache import ContentCache


def answers(repo):
    workspace = Workspace(repo.root)
    return snapshot(workspace), rank(workspace.indexed_snapshot(), "acquire a connection")


def stored_bytes(repo):
    index = Workspace(repo.root).index_reader.connect().connection
    contents = ContentCache(locations.content_cache_path())._connection()
    return (
        index.execute("SELECT sum(length(passages)) FROM search_contents").fetchone()[0],
        contents.execute("SELECT sum(length(value)) FROM entries").fetchone()[0],
    )


def test_a_large_repository_is_stored_compressed(shop, monkeypatch):
    plain, plain_sizes = answers(shop), stored_bytes(shop)
    monkeypatch.setattr(tasks, "_LARGE_REPOSITORY", 1)
    monkeypatch.setattr(tasks, "_SHORT_VALUE", 150)
    Workspace(shop.root).update_index(rebuild=True)
    assert answers(shop) == plain
    assert all(now < before for now, before in zip(stored_bytes(shop), plain_sizes, strict=True))


def test_linking_that_must_forget_everything_gives_the_same_graph(shop, monkeypatch):
    roomy, forgotten = answers(shop), []
    forget = Contents.forget_interfaces
    monkeypatch.setattr(Contents, "forget_interfaces", lambda self: forgotten.append(forget(self)))
    monkeypatch.setattr(tasks, "_LINKING_BYTES", 0)
    monkeypatch.setattr(tasks.gc, "collect", lambda *generation: 0)
    monkeypatch.setattr(graph_writer, "_MOST_NAMES", 0)
    Workspace(shop.root).update_index(rebuild=True)
    assert len(forgotten) > 1
    assert answers(shop) == roomy


def test_large_files_make_short_batches():
    def note_batch(job, batch, scratch):
        return [list(batch)]

    sizes = [10, 2_000_000, 400_000, 400_000, 10, 10]
    batches = workers.Workers().run(note_batch, repr, None, sizes, size_of=int)
    assert list(batches) == [[10, 2_000_000], [400_000, 400_000], [10, 10]]
