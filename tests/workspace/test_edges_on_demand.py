"""A file that the index has read but not linked is resolved when a query asks for its edges."""

from truemap.features.code.ranking import rank
from truemap.workspace.workspace import Workspace
from truemap_graph.refs import Ref
from truemap_graph.store.cache.type_queries import base_edges


def test_the_edges_and_the_ranking_are_those_of_a_linked_file(shop):
    shop.write_bytes("src/shop/lazy.py", b"from shop.db.pool import Pool\nclass Lazy(Pool): ...\n")
    snapshot = Workspace(shop.root).indexed_snapshot()
    index = snapshot.index

    def answers():
        paths = [row.path for row in index.files()]
        refs = [Ref(path, name) for path in paths for name in ("", *index.names_within(Ref(path)))]
        return (
            [index.edges_from(ref) for ref in refs],
            [index.edges_from(ref, ["calls"], limit=1) for ref in refs],
            [base_edges(index, path) for path in paths],
            rank(snapshot, "acquire a connection for an order"),
        )

    linked = answers()
    assert all(any(each) for each in linked[:3])
    index.connection.executescript("DELETE FROM edges; DELETE FROM resolutions")
    assert answers() == linked
    assert index.counts()["edges"] == 0
