"""Whatever happens to `.truemap/` and to the cache, loading gives what reading every file gives."""

import os
import random
from contextlib import closing
from itertools import count

import pytest

from truemap_graph.documents.notes import AnchorRecord, DependencyRecord, Note, Patch, Receipt
from truemap_graph.errors import DocumentChangedError, FormatError
from truemap_graph.notes.ledger import Ledger
from truemap_graph.notes.lookup import entries_of
from truemap_graph.notes.text_formats import format_note, format_patch, format_receipt
from truemap_graph.store import files
from truemap_graph.store.cache.content_cache import ContentCache, pack, unpack
from truemap_graph.store.committed import file_formats, ledger_store
from truemap_graph.store.committed.documents import FOLDERS, digest_of
from truemap_graph.store.committed.file_formats import parse_document
from truemap_graph.store.committed.journal import format_journal, still_to_write
from truemap_graph.store.committed.layout import JOURNAL, NOTES, PATCHES, RECEIPTS, id_in, path_of
from truemap_graph.store.committed.ledger_store import LedgerStore

REFS = ("a.py::f", "a.py::g", "b/c.py", "b/", "env:URL")
SECRET = "hunter2hunter2"
CLOCK = count(1)


def note(id, chance):
    fields = {"kind": chance.choice(("invariant", "owner")), "role": chance.choice(("", "", "qa"))}
    return Note(id=id, anchors=(chance.choice(REFS),), text=SECRET, **fields)


def random_file(chance):
    """A path, and new content for it or None. Ids are few, so that documents often meet."""
    about, patch = f"n{chance.randrange(4)}", f"p{chance.randrange(4)}"
    folder = chance.choice((NOTES, PATCHES, RECEIPTS, RECEIPTS))
    id = {NOTES: about, PATCHES: patch, RECEIPTS: f"r{chance.randrange(9)}"}[folder]
    # A patch's content depends on its id alone, so that a receipt can be the review of it.
    proposed = note(about, random.Random(patch)).content
    if folder == NOTES:
        text = format_note(note(id, chance))
    elif folder == PATCHES:
        text = format_patch(Patch(id=id, note=about, action="add", content=proposed))
    else:
        helper = DependencyRecord(ref=chance.choice(REFS), syntax=chance.choice("xy"))
        landmarks = chance.choice((("4#ab",), (SECRET,)))
        seen = AnchorRecord(ref=REFS[0], watch="code", landmarks=landmarks, dependencies=(helper,))
        receipt = Receipt(
            schema_version=1 if SECRET in landmarks else 2,
            id=id,
            note=about,
            patch=patch,
            action=chance.choice(("add", "confirm", "confirm", "confirm", "retire")),
            verdict=chance.choice(("accepted",) * 9 + ("rejected",)),
            note_hash=proposed.content_hash(),
            supersedes=[f"r{chance.randrange(9)}"],
            anchors=[seen],
            reviewer="A",
            via="cli",
            reviewed_at="",
            reason=SECRET,
        )
        text = format_receipt(receipt)
    return path_of(folder, id), chance.choices((text.encode(), None, b"[broken"), (8, 2, 1))[0]


def write(root, path, content):
    """In place, and with a time of its own, as a clock that never ticks twice alike would give."""
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    if content is None:
        (root / path).unlink(missing_ok=True)
    else:
        (root / path).write_bytes(content)
        os.utime(root / path, (0, next(CLOCK)))


def on_disk(root):
    paths = (each for folder in FOLDERS for each in root.glob(f"{folder}/*"))
    found = {each.relative_to(root).as_posix(): each.read_bytes() for each in paths}
    return {path: each for path, each in (found | still_to_write(root)).items() if each is not None}


def described(ledger, invalid, entries):
    ids = [f"n{number}" for number in range(4)]
    reviews = [(ledger.state(id), ledger.standing(id), ledger.history(id)) for id in ids]
    documents = [dict(each) for each in (ledger.notes, ledger.written, ledger.pending)]
    return documents, reviews, ledger.unfinished, ledger.notes_without_files(), invalid, entries


def by_reading_all(contents):
    found, invalid = {folder: [] for folder in FOLDERS}, []
    for path, content in sorted(contents.items()):
        folder, name = os.path.split(path)
        try:
            found[folder].append(parse_document(folder, id_in(folder, name), content))
        except FormatError:
            invalid.append(path)
    ledger = Ledger.of(*found.values())
    notes = ledger.notes.items()
    entries = {(id, *e) for id, note in notes for e in entries_of(note, ledger.standing(id))}
    roles = {id: note.role for id, note in ledger.written.items() if note.role}
    return described(ledger, invalid, entries), roles


def as_loaded(loaded):
    lookup = loaded.lookup
    entries = {
        (id, topic, place, row)
        for topic in lookup.packed
        for place in lookup.places(topic)
        for row, ids in lookup.rows(topic, place).items()
        for id in ids
    }
    invalid = [each.path for each in loaded.invalid]
    return described(loaded.ledger, invalid, entries), loaded.summary.roles


def store_at(root, cache, quick=False):
    def derive(key, compute):
        packed = cache.get(key) or pack(compute())
        cache.put([(key, packed)])
        return unpack(packed)

    return LedgerStore(root, cache, derive, quick=quick)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_TRUSTED_AGE_NS", 0)
    with closing(ContentCache(tmp_path / "cache.sqlite")) as opened:
        yield opened


@pytest.mark.parametrize("seed", range(3))
def test_random_changes(tmp_path, cache, monkeypatch, seed):
    monkeypatch.setattr(ledger_store, "_FILES_PER_STEP", 4)
    chance, root = random.Random(seed), tmp_path / "root"
    server, commit = store_at(root, cache), {}
    for _ in range(30):
        write(root, JOURNAL, None)
        for _ in range(chance.choice((0, 1, 1, 2, 12))):
            write(root, *random_file(chance))
        if chance.random() < 0.2:
            write(root, JOURNAL, format_journal(root, dict(random_file(chance) for _ in range(3))))
        if chance.random() < 0.1:
            cache.close()
            (tmp_path / "cache.sqlite").write_bytes(b"damaged" * 1000)
        contents = on_disk(root)
        expected = by_reading_all(contents)
        assert as_loaded(store_at(root, cache).load({})) == expected
        server.forget()
        assert as_loaded(server.load({})) == expected

        path, typed = random_file(chance)
        if typed and path in contents:
            assert as_loaded(server.load({path: typed})) == by_reading_all(contents | {path: typed})
        blobs = {digest_of(each): each for each in commit.values()}
        ids = {path: digest_of(each) for path, each in commit.items()}
        past = server.at_commit(ids, lambda wanted, blobs=blobs: map(blobs.get, wanted))
        assert as_loaded(past) == by_reading_all(commit)
        commit = contents if chance.random() < 0.3 else commit
    assert not any(SECRET.encode() in each.read_bytes() for each in tmp_path.glob("cache.sqlite*"))


def test_a_file_is_parsed_only_when_it_changed_or_is_asked_for(tmp_path, cache, monkeypatch):
    notes = {id: format_note(note(id, random.Random(0))).encode() for id in ("n1", "n2", "n3")}
    for root in ("one", "other checkout"):
        for id, content in notes.items():
            write(tmp_path / root, path_of(NOTES, id), content)
    store_at(tmp_path / "one", cache).load({})
    parsed = []

    def counted(folder, id, content):
        parsed.append(id)
        return parse_document(folder, id, content)

    monkeypatch.setattr(file_formats, "parse_document", counted)
    for root in ("one", "other checkout"):
        parsed.clear()
        write(tmp_path / root, path_of(NOTES, "n2"), notes["n2"] + root.encode())
        store = store_at(tmp_path / root, cache)
        ledger = store.load({}).ledger
        assert (len(ledger.notes), ledger.notes["n3"].text, parsed) == (3, SECRET, ["n2", "n3"])

    assert not store.has_changed()
    write(tmp_path / root, path_of(NOTES, "n1"), notes["n1"] + b"Reworded.")
    assert store.has_changed()
    with pytest.raises(DocumentChangedError, match=r"n1\.md changed"):
        ledger.notes["n1"]


def test_a_quick_store_looks_at_receipts_only_if_their_folder_changed(tmp_path, cache, monkeypatch):
    root, chance = tmp_path / "root", random.Random(0)
    drawn = dict(random_file(chance) for _ in range(60))
    valid = {path: each for path, each in drawn.items() if each not in (None, b"[broken")}
    for path, content in valid.items():
        write(root, path, content)
    edited, deleted, *_ = (path for path in valid if path.startswith(RECEIPTS))
    store_at(root, cache).load({})
    listed = []
    monkeypatch.setattr(
        ledger_store, "stamps_in", lambda at: listed.append(at) or files.stamps_in(at)
    )

    def assert_is_right(store):
        assert as_loaded(store.load({})) == by_reading_all(on_disk(root))

    assert_is_right(store_at(root, cache, quick=True))
    assert root / NOTES in listed and root / RECEIPTS not in listed

    write(root, deleted, None)
    os.utime(root / RECEIPTS, (0, next(CLOCK)))
    assert_is_right(store_at(root, cache, quick=True))

    write(root, edited, b"[broken")
    store = store_at(root, cache, quick=True)
    with pytest.raises(DocumentChangedError):
        dict(store.load({}).ledger.receipts)
    store.forget()
    assert_is_right(store)
