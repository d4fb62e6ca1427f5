"""What keeps a large repository's index small, and its memory bounded, changes no answer."""

from snapshots import snapshot
from truemap.features.code.ranking import rank
from truemap.features.context.word_search import exact_names
from truemap.workspace import locations, workers
from truemap.workspace.files.contents import Contents
from truemap.workspace.index import tasks
from truemap.workspace.workspace import Workspace
from truemap_graph.refs import Ref
from truemap_graph.store.cache import constant_tables, graph_writer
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


def test_a_table_of_constants_is_used_like_any_file_but_takes_no_rows(repo, monkeypatch):
    monkeypatch.setattr(constant_tables, "_FEWEST_DEFINITIONS", 30)
    table = b"".join(b"#define mmPORT_%d_MASK %d\n" % (number, number) for number in range(30))
    repo.write_bytes("regs.h", table + b"/* Stops the clock. */\n#define HALT_BIT 4\n")
    repo.write_bytes("chip.c", b'#include "regs.h"\nint stop(void) { return HALT_BIT + LATER; }\n')
    index = Workspace(repo.root).indexed_snapshot().index
    assert index.connection.execute("SELECT name FROM symbols").fetchall() == [("stop",)]
    assert (index.counts()["symbols"], index.definition_kinds()) == (32, ["function", "macro"])
    assert index.names_within(Ref("regs.h", "HALT_BIT")) == ["HALT_BIT"]
    assert index.sources_into(Ref("regs.h", "HALT_BIT")) == [Ref("chip.c", "stop")]
    for words, line in ("mmPORT_7_MASK", 8), ("halt bit", 32):
        assert [(hit.ref.path, hit.line) for hit in exact_names(index, words)] == [("regs.h", line)]
    assert "Stops the clock." in repo.run("explain", "HALT_BIT").out

    repo.replace("regs.h", "HALT_BIT", "LATER")
    updated = snapshot(Workspace(repo.root))
    assert index.sources_into(Ref("regs.h", "LATER")) == [Ref("chip.c", "stop")]
    assert not index.symbols_named("HALT_BIT")
    monkeypatch.setattr(constant_tables, "_FEWEST_DEFINITIONS", 1000)
    Workspace(repo.root).update_index(rebuild=True)
    assert snapshot(Workspace(repo.root)) == updated
