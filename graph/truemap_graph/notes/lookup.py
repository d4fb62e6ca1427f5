"""An inverted index from places in the code to the notes that concern them.

With it, a question about one file reads no other file's notes. It holds ids, refs and hashes, and
none of a note's words.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import msgpack

from truemap_graph.documents.notes import DependencyRecord, Note, Receipt
from truemap_graph.refs import Ref, folders_above

Topic = Literal[
    "anchor", "guard", "user", "landmarks", "dependency", "guard uses", "resource", "kind"
]
"""What a row says of a note. A row is a tuple:

- `anchor`, `guard`: the ref. It is filed under the ref's place, as are the next four.
- `user`: the ref of code that used an anchored resource at the review.
- `landmarks`: the ref of an anchor or guard that can be found after a move, and its landmarks.
  These are left out unless they are checksums, since a plain word may be a secret.
- `dependency`, `guard uses`: a `Reliance` of an anchor or of a guard.
- `resource`: the ref of an anchor that is in no file.
- `kind`: the note's kind.
"""

Row = tuple[Any, ...]
Rows = Mapping[Row, Sequence[str]]
"""For each row, the ids of the notes that have it."""

_SEPARATOR = re.compile(r"::|#")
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

    def record(self) -> DependencyRecord:
        fields = self._asdict()
        del fields["is_indirect"]
        return DependencyRecord(**fields)


def place_of(ref: str) -> str:
    """What a ref is filed under: its path, without a final `/`. A path that has a `#` in it is
    cut there, so a place may stand for several files."""
    return _SEPARATOR.split(ref.removeprefix("./"), maxsplit=1)[0].rstrip("/").removesuffix(".")


class Lookup:
    """The index. It is immutable, and unpacks the rows of a place only when they are asked for."""

    def __init__(self, packed: Mapping[str, Mapping[str, bytes]]) -> None:
        self.packed = packed
        """By topic and then by place, the rows as MessagePack."""
        self._unpacked: dict[tuple[str, str], Rows] = {}
        self._sets: dict[tuple[str, Row], frozenset[str]] = {}

    def places(self, topic: Topic) -> Iterable[str]:
        return self.packed.get(topic, {}).keys()

    def rows(self, topic: Topic, place: str = "") -> Rows:
        if (topic, place) not in self._unpacked:
            self._unpacked[topic, place] = _unpack(self.packed.get(topic, {}).get(place))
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

    def updated(
        self, removed: Mapping[str, Iterable[Row]], added: Mapping[str, Iterable[Row]]
    ) -> "Lookup":
        """A new index. `removed` gives, by note, each topic and place where it has rows now.
        `added` gives its new rows, as `entries_of` does."""
        stale = {key for keys in removed.values() for key in keys}
        new: dict[Row, dict[Row, list[str]]] = defaultdict(lambda: defaultdict(list))
        for id, entries in added.items():
            for topic, place, row in entries:
                new[topic, place][row].append(id)
        packed = defaultdict(dict[str, bytes], {t: dict(each) for t, each in self.packed.items()})
        for topic, place in stale | new.keys():
            rows = new[topic, place]
            for row, ids in _unpack(packed[topic].pop(place, None)).items():
                rows[row] += (id for id in ids if id not in removed)
            if kept := [(row, ids) for row, ids in rows.items() if ids]:
                packed[topic][place] = msgpack.packb(kept)
        return Lookup(dict(packed))


def entries_of(note: Note, standing: Sequence[Receipt]) -> set[tuple[Topic, str, Row]]:
    """The topic, place and row of all that the index has on a note."""
    placed: list[tuple[Topic, Row]] = [("anchor", (ref,)) for ref in note.anchors]
    placed += (("guard", (ref,)) for ref in note.guards)
    for receipt in standing:
        anchors = zip(note.anchors, receipt.anchors, strict=False)
        for ref, record in (*anchors, *((each.ref, each) for each in receipt.guards)):
            if record.landmarks:
                are_checksums = all(map(_CHECKSUM.fullmatch, record.landmarks))
                placed.append(("landmarks", (ref, record.landmarks if are_checksums else ())))
        resources = (each for each in receipt.anchors if Ref(each.ref).is_resource)
        placed += (("user", (each.ref,)) for record in resources for each in record.members)
        relied_on = (each for record in receipt.anchors for each in record.relied_on)
        placed += (("dependency", _reliance(each)) for each in relied_on if each.watch != "name")
        used = (each for record in receipt.guards for each in record.dependencies)
        placed += (("guard uses", _reliance(each)) for each in used)
    entries = {(topic, place_of(row[0]), row) for topic, row in placed}
    entries.update(("resource", "", (ref,)) for ref in note.anchors if Ref(ref).is_resource)
    entries.add(("kind", "", (note.kind,)))
    return entries


def _reliance(of: DependencyRecord) -> Reliance:
    hashes = (of.scheme, of.text, of.syntax, of.context, of.logic)
    return Reliance(of.ref, of.watch, *hashes, of.essential, bool(of.via))


def _unpack(packed: bytes | None) -> Rows:
    return dict(msgpack.unpackb(packed, use_list=False)) if packed else {}
