"""Derives facts and fingerprints from content, and remembers them by the content's hash."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from truemap_analyzers.language import Anchors, Language
from truemap_analyzers.languages.notebook import SUFFIX as NOTEBOOK
from truemap_analyzers.parsing.source import as_text
from truemap_graph.errors import UnreadableError
from truemap_graph.facts import Definition, FileFacts
from truemap_graph.fingerprint import Fingerprint
from truemap_graph.ids import digest
from truemap_graph.store.cache.content_cache import (
    ContentCache,
    compress,
    decompress,
    pack,
    unpack,
    unpack_facts,
)

if TYPE_CHECKING:
    from truemap_analyzers.meaning.engine import FileMeanings

NO_SUCH_NAME = Fingerprint("", "", "", "", "", "")
"""Kept in place of the fingerprint of a name that some content lacks."""
LONG_VALUE = 200_000
"""Cached values of this many bytes are compressed. For shorter ones it is seldom worth the time."""

_MOST_INTERFACE_BYTES = 50_000_000


class Content(NamedTuple):
    """A file's normalised bytes, from the disk or from a buffer."""

    source: bytes
    hash: str
    """Of the true bytes, even once `source` is masked."""
    saved: bool = True
    """Unsaved text is not written to the cache on disk."""
    masked: bool = False
    """Whether this came from `Contents.masked`. Only such content's facts are cached on disk."""
    secrets: tuple[tuple[int, str], ...] = ()
    """The line of each masked value, and a checksum that is too short to give the value away."""


class Analysis(NamedTuple):
    """What the index takes from a file's facts."""

    doc: str = ""
    definitions: tuple[Definition, ...] = ()
    interface_hash: str = ""
    """It covers the names of the definitions too."""
    problem: str = ""
    """Why the facts are partial or absent."""


def content_of(source: bytes, *, saved: bool = True) -> Content:
    return Content(source, digest(source), saved)


def cache_key(what: str, language: Language | None, content_hash: str) -> str:
    return f"{content_hash}:{language.name if language else ''}:{what}"


def analyze(language: Language | None, source: bytes) -> tuple[FileFacts, str]:
    """A file's facts, and the reason if they are incomplete. A failure affects only this file."""
    if language is None:
        return FileFacts(), ""
    from truemap_analyzers.layout.foreign_code import HEADER_LENGTH, says_it_is_generated

    try:
        facts = language.analyze(source)
    except UnreadableError as error:
        return FileFacts(), str(error)
    except RecursionError:
        return FileFacts(), "nested too deeply"
    except (
        ArithmeticError,
        AssertionError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        return FileFacts(), f"a fault in Truemap's analyzer ({type(error).__name__})"
    if says_it_is_generated(as_text(source[:HEADER_LENGTH])):
        facts = facts._replace(generated=True)
    first = facts.problems[0] if facts.problems else None
    return facts, f"line {first.line}: {first.message}" if first else ""


class Contents:
    """A per-process cache of facts and fingerprints, in front of the shared cache on disk."""

    def __init__(self, cache: ContentCache) -> None:
        self.cache = cache
        self.facts = lru_cache(maxsize=64)(self._facts)
        self.masked = lru_cache(maxsize=16)(self._masked)
        self.anchors = lru_cache(maxsize=8)(self._anchors)
        self.meanings = lru_cache(maxsize=16)(self._meanings)
        self._interfaces: dict[tuple[str, str], Any] = {}
        self.interface_bytes = 0
        """The packed size of the interfaces that are held in memory."""
        self._fingerprints: dict[str, Fingerprint] = {}
        self._unwritten: list[tuple[str, bytes]] = []

    def __reduce__(self) -> tuple[type, tuple[ContentCache]]:
        """A worker process starts with an empty memory of its own."""
        return Contents, (self.cache,)

    def analysis(self, language: Language | None, content: Content, *, anew: bool) -> Analysis:
        """Analyse saved, masked content for the index. `flush` writes what was new."""
        assert content.masked
        if language is None:
            return Analysis()
        key = cache_key("analysis", language, content.hash)
        packed = None if anew else self.cache.get(key)
        if packed and (facts := self.stored_facts(language, content.hash)):
            return Analysis(facts.doc, facts.definitions, *unpack(packed))
        facts, problem = analyze(language, content.source)
        interface = self._keep_facts(language, content.hash, facts)
        interface_hash = digest(interface + pack(sorted({each.name for each in facts.definitions})))
        self._unwritten.append((key, pack((interface_hash, problem))))
        return Analysis(facts.doc, facts.definitions, interface_hash, problem)

    def stored_facts(self, language: Language | None, content_hash: str) -> FileFacts | None:
        if language is None:
            return FileFacts()
        facts = self.cache.get(cache_key("facts", language, content_hash))
        interface = facts and self.cache.get(cache_key("interface", language, content_hash))
        if not (facts and interface):
            return None
        return unpack_facts(facts)._replace(interface=unpack(interface))

    def stored_interface(self, language: Language | None, content_hash: str) -> Any:
        """Raises KeyError on a miss, which is not remembered."""
        key = (language.name if language else "", content_hash)
        with suppress(KeyError):
            return self._interfaces[key]
        if (stored := self.cache.get(cache_key("interface", language, content_hash))) is None:
            raise KeyError(content_hash)
        if self.interface_bytes > _MOST_INTERFACE_BYTES:
            self.forget_interfaces()
        packed = decompress(stored)
        self.interface_bytes += len(packed)
        return self._interfaces.setdefault(key, unpack(packed))

    def forget_interfaces(self) -> None:
        self._interfaces, self.interface_bytes = {}, 0

    def known_fingerprint(self, key: str) -> Fingerprint | None:
        if key not in self._fingerprints and (packed := self.cache.get(key)):
            self._fingerprints[key] = Fingerprint._make(unpack(packed))
        return self._fingerprints.get(key)

    def keep_fingerprint(self, key: str, fingerprint: Fingerprint) -> None:
        if len(self._fingerprints) > 50_000:
            self._fingerprints.clear()
        self._fingerprints[key] = fingerprint
        self._unwritten.append((key, pack(fingerprint)))

    def derived(self, key: str, compute: Callable[[], Any], *, keep: bool = True) -> Any:
        """Cache the result of `compute`, as plain tuples. `key` names the content that it used."""
        if (packed := self.cache.get(key)) is None:
            packed = pack(compute())
            if keep:
                self._unwritten.append((key, packed))
        return unpack(packed)

    def flush(self, shortest_compressed: int = LONG_VALUE) -> None:
        entries, self._unwritten = self._unwritten, []
        self.cache.put([(key, compress(value, shortest_compressed)) for key, value in entries])

    def _masked(self, path: str, content: Content) -> Content:
        """The content with a mask in place of each secret, and without a notebook's outputs."""
        if path.lower().endswith(NOTEBOOK):
            from truemap_analyzers.languages.notebook.document import without_results

            content = content._replace(source=without_results(content.source))

        def find() -> list[tuple[int, int, bytes]]:
            from truemap_analyzers.secrets.masking import find_masks

            return find_masks(path, content.source)

        key = f"{content.hash}:masks:{path.rpartition('/')[2]!a}"
        source, line, done = content.source, 1, 0
        pieces: list[bytes] = []
        secrets = []
        for start, end, mask in self.derived(key, find, keep=content.saved):
            line += source.count(b"\n", done, start)
            secrets.append((line, digest(source[start:end])[:4]))
            pieces += (source[done:start], mask)
            done = end
        source = b"".join((*pieces, source[done:])) if pieces else source
        return content._replace(source=source, masked=True, secrets=tuple(secrets))

    def _facts(self, language: Language, content: Content) -> FileFacts:
        if content.masked and (facts := self.stored_facts(language, content.hash)):
            return facts
        facts, _ = analyze(language, content.source)
        if content.saved and content.masked:
            self._keep_facts(language, content.hash, facts)
        # A resolver must see the same tuples whether or not the facts came from the cache.
        return unpack_facts(pack(facts))

    def _anchors(self, language: Language, source: bytes) -> Anchors:
        try:
            return language.anchors(source)
        except RecursionError:
            raise UnreadableError("nested too deeply") from None

    def _meanings(
        self, language: Language, source: bytes, definitions: tuple[Definition, ...]
    ) -> "FileMeanings | None":
        return language.meanings(source, definitions)

    def _keep_facts(self, language: Language, content_hash: str, facts: FileFacts) -> bytes:
        """Cache a file's facts, and return its packed interface."""
        interface, rest = pack(facts.interface), pack(facts._replace(interface=None))
        self._unwritten.append((cache_key("facts", language, content_hash), rest))
        self._unwritten.append((cache_key("interface", language, content_hash), interface))
        return interface
