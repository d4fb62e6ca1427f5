"""An inverted index from places in the code to the notes that concern them.

With it, a question about one file reads no other file's notes. It holds ids, refs and hashes. A
word may be a secret, so it holds only checksums of words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from zlib import crc32

import msgpack

from truemap_graph.refs import Ref, folders_above

if TYPE_CHECKING:
    from truemap_graph.documents.notes import AnchorRecord, DependencyRecord, Note, Receipt

Topic = Literal[
    "anchor",
    "guard",
    "user",
    "dependency",
    "guard uses",
    "landmarks",
    "name",
    "term",
    "resource",
    "kind",
    "length",
    "old receipt",
]
"""What a row says of a note. A row is a tuple. These are filed under the place of their ref:

- `anchor`, `guard`: the ref.
- `user`: the ref of code that used an anchored resource at the review.
- `dependency`, `guard uses`: a `Reliance` of an anchor or of a guard.

These are filed under a word's checksum:

- `landmarks`: the ref of an anchor or guard that can be found after a move, and its landmarks,
  under the first of them. Landmarks that are plain words are left out.
- `name`: nothing, under each name that the note's code uses.
- `term`: how often the note's text has a search term, and the number of terms in that text.

These are filed under no place:

- `resource`: the ref of an anchor that is in no file.
- `kind`, `length`: the note's kind, and the number of terms in its text.
- `old receipt`: nothing, if a standing receipt is from before meanings were recorded.
"""

Row = tuple[Any, ...]
Rows = Mapping[Row, Sequence[str]]
"""For each row, the ids of the notes that have it."""

_MOST_SEARCHED_IDS = 30
_SEPARATOR = re.compile(r"::|#")
_WORD = re.compile(r"[\w$]+")
_CHECKSUM = re.compile(r"[0-9]{1,2}#[0-9a-f]{2}")


class Reliance(NamedTuple):
    """What the index keeps of a dependency: enough to tell whether it has changed."""

    ref: str
    watch: str
    scheme: str
    text: str
    syntax: str
    context: str
    logic: str
    essential: bool
    is_indirect: bool

    def record(self) -> "DependencyRecord":
        from truemap_graph.documents.notes import DependencyRecord

        fields = self._asdict()
        del fields["is_indirect"]
        return DependencyRecord(**fields)


def place_of(ref: str) -> str:
    """What a ref is filed under: its path, without a final `/`. A path that has a `#` in it is
    cut there, so a place may stand for several files."""
    return _SEPARATOR.split(ref.removeprefix("./"), maxsplit=1)[0].rstrip("/").removesuffix(".")


def place_of_word(word: str) -> str:
    return f"{crc32(word.encode(errors='replace')):x}"


def module_name(path: str) -> str:
    """The word by which other files most likely import a file."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders[-1] if folders and stem in ("__init__", "index", "mod") else stem


def words_in(texts: Iterable[str]) -> set[str]:
    return set(_WORD.findall(" ".join(texts)))


class Lookup:
    """The index. It is immutable, and unpacks the rows of a place only when they are asked for."""

    def __init__(self, packed: Mapping[str, bytes]) -> None:
        self.packed = packed
        """By topic, as MessagePack: each place with its rows, which are packed again."""
        self._topics: dict[str, Mapping[str, bytes]] = {}
        self._unpacked: dict[tuple[str, str], Rows] = {}
        self._sets: dict[tuple[str, Row], frozenset[str]] = {}

    def places(self, topic: Topic) -> Set[str]:
        return self._of_topic(topic).keys()

    def rows(self, topic: Topic, place: str = "") -> Rows:
        if (topic, place) not in self._unpacked:
            self._unpacked[topic, place] = _unpack(self._of_topic(topic).get(place))
        return self._unpacked[topic, place]

    def ids(self, topic: Topic, row: Row) -> frozenset[str]:
        """The notes with a row that is filed under no place."""
        if (topic, row) not in self._sets:
            self._sets[topic, row] = frozenset(self.rows(topic).get(row, ()))
        return self._sets[topic, row]

    def rows_around(self, topic: Topic, path: str) -> Iterator[tuple[Row, Sequence[str]]]:
        """The rows filed under a path, above it, and for a folder, beneath it. A few others may
        be among them, so the caller still tests each row's ref."""
        places = {place_of(each) for each in (path, *folders_above(path))}
        if Ref(path).is_folder:
            start = place_of(path)
            places.update(each for each in self.places(topic) if each.startswith(start))
        for place in places:
            yield from self.rows(topic, place).items()

    def updated(self, removed: Set[str], added: Mapping[str, Iterable[Row]]) -> "Lookup":
        """A new index, without some notes. `added` gives new rows by note, as `entries_of` does."""
        ids = [id.encode() for id in removed]
        stale: set[Row] = {
            (topic, place)
            for topic in (self.packed if ids else ())
            for place, rows in self._of_topic(topic).items()
            if len(ids) > _MOST_SEARCHED_IDS or any(id in rows for id in ids)
        }
        new: dict[Row, dict[Row, list[str]]] = defaultdict(lambda: defaultdict(list))
        for id, entries in added.items():
            for topic, place, row in entries:
                new[topic, place][row].append(id)
        packed = defaultdict(dict[str, bytes], {t: dict(self._of_topic(t)) for t in self.packed})
        for topic, place in stale | new.keys():
            rows = new[topic, place]
            for row, holders in _unpack(packed[topic].pop(place, None)).items():
                rows[row] += (id for id in holders if id not in removed)
            if kept := [(row, holders) for row, holders in rows.items() if holders]:
                packed[topic][place] = msgpack.packb(kept)
        return Lookup({topic: msgpack.packb(places) for topic, places in packed.items()})

    def _of_topic(self, topic: str) -> Mapping[str, bytes]:
        if topic not in self._topics:
            self._topics[topic] = (
                msgpack.unpackb(self.packed[topic]) if topic in self.packed else {}
            )
        return self._topics[topic]


def entries_of(note: "Note", standing: Sequence["Receipt"]) -> set[tuple[Topic, str, Row]]:
    """The topic, place and row of all that the index has on a note."""
    placed: list[tuple[Topic, Row]] = [("anchor", (ref,)) for ref in note.anchors]
    placed += (("guard", (ref,)) for ref in note.guards)
    entries = set(_of_text(note.text))
    for receipt in standing:
        anchors = zip(note.anchors, receipt.anchors, strict=False)
        for ref, record in (*anchors, *((each.ref, each) for each in receipt.guards)):
            if record.landmarks:
                are_checksums = all(map(_CHECKSUM.fullmatch, record.landmarks))
                landmarks = record.landmarks if are_checksums else ()
                entries.add(("landmarks", next(iter(landmarks), ""), (ref, landmarks)))
            entries.update(("name", place_of_word(each), ()) for each in _names_used(record))
        if receipt.schema_version == 1:
            entries.add(("old receipt", "", ()))
        resources = (each for each in receipt.anchors if Ref(each.ref).is_resource)
        placed += (("user", (each.ref,)) for record in resources for each in record.members)
        relied_on = (each for record in receipt.anchors for each in record.relied_on)
        placed += (("dependency", _reliance(each)) for each in relied_on if each.watch != "name")
        used = (each for record in receipt.guards for each in record.dependencies)
        placed += (("guard uses", _reliance(each)) for each in used)
    entries.update((topic, place_of(row[0]), row) for topic, row in placed)
    entries.update(("resource", "", (ref,)) for ref in note.anchors if Ref(ref).is_resource)
    entries.add(("kind", "", (note.kind,)))
    return entries


def _of_text(text: str) -> Iterator[tuple[Topic, str, Row]]:
    # Hooks seldom come here, and need not load the stemmer.
    from truemap_graph.search.tokenizer import terms_of

    terms = terms_of(text)
    yield "length", "", (len(terms),)
    for term, count in Counter(terms).items():
        yield "term", place_of_word(term), (count, len(terms))


def _names_used(record: "AnchorRecord") -> set[str]:
    """The names that may come to mean something else through a change to another file."""
    texts = [*record.names, *record.reexports, *record.reexports.values()]
    texts += (re.split(r"[.:#/]", origin)[-1] for origin in record.names.values())
    for each in record.relied_on:
        path, _, name = each.ref.partition("::")
        texts += (module_name(path), name, *each.names)
    return words_in(texts)


def _reliance(of: "DependencyRecord") -> Reliance:
    hashes = (of.scheme, of.text, of.syntax, of.context, of.logic)
    return Reliance(of.ref, of.watch, *hashes, of.essential, bool(of.via))


def _unpack(packed: bytes | None) -> Rows:
    return dict(msgpack.unpackb(packed, use_list=False)) if packed else {}
