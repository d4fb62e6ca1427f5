"""The files as a reader sees them at one moment: the disk, with unsaved buffers laid over it."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from truemap.workspace.files.contents import NO_SUCH_NAME, Content, Contents, cache_key, content_of
from truemap.workspace.files.disk import Disk
from truemap.workspace.files.withholding import WITHHELD_FOR_CONTENT, refuse_withheld
from truemap_analyzers.language import Anchors, Language, Repository
from truemap_analyzers.parsing.source import as_text, normalise
from truemap_analyzers.registry import first_language_of, language_of, may_be_script
from truemap_analyzers.secrets.files import has_secret_content
from truemap_graph.errors import UnreadableError
from truemap_graph.facts import FileFacts, Reference, Resolution
from truemap_graph.fingerprint import Fingerprint
from truemap_graph.meaning import Fragment, Logic, Meaning
from truemap_graph.refs import Ref

if TYPE_CHECKING:
    from truemap_analyzers.meaning.engine import FileMeanings

T = TypeVar("T")


class FileSet(Repository):
    """The files at one moment. Everything here is derived on demand and needs no index.

    An edit makes a new file set, so whatever is cached through `memo` stays true of this one.

    Text and facts have their secrets masked, and a withheld file cannot be read. Fingerprints are
    those of the true bytes, and whatever else decides a verdict uses `unmasked`.
    """

    def __init__(self, disk: Disk, contents: Contents, overlays: Mapping[str, bytes]) -> None:
        self.disk = disk
        self.listing = disk.listing
        self.overlays = overlays
        self._contents = contents
        self._memo: dict[Hashable, Any] = {}

    def variant(self, disk: Disk, overlays: Mapping[str, bytes]) -> "FileSet":
        """A file set with another disk and buffers, which shares this one's content cache."""
        return type(self)(disk, self._contents, overlays)

    @property
    def unmasked(self) -> "FileSet":
        return self.memo("unmasked", UnmaskedFileSet, self.disk, self._contents, self.overlays)

    @property
    def with_first_schemes(self) -> "FileSet":
        return self.memo(
            "first schemes", FirstSchemeFileSet, self.disk, self._contents, self.overlays
        )

    def exists(self, path: str) -> bool:
        return self.listing.exists(path)

    def children(self, folder: str) -> Sequence[str]:
        return self.listing.children(folder)

    def named(self, basename: str) -> Sequence[str]:
        return self.listing.named(basename)

    def memo(self, key: Hashable, compute: Callable[..., T], *arguments: Any) -> T:
        if key not in self._memo:
            self._memo[key] = compute(*arguments)
        answer: T = self._memo[key]
        return answer

    def until_edited(self, what: str, path: str, compute: Callable[[], T]) -> T:
        """Compute once what depends on one file alone, however often others are edited or saved."""
        stamp = "" if path in self.overlays else self.listing.stamps.get(path)
        if not stamp:
            return compute()
        kept: dict[str, tuple[str, T]] = self.listing.memo((what, type(self)), dict)
        if path not in kept or kept[path][0] != stamp:
            kept[path] = stamp, compute()
        return kept[path][1]

    def content(self, path: str) -> Content:
        """A file's content. Raises `UnreadableError`, as `hash`, `anchors` and `fingerprint` do."""
        refuse_withheld(self.disk, path)
        return self.masked(path, self.unmasked.content(path))

    def masked(self, path: str, content: Content) -> Content:
        """What may be shown of content that is or was at a path. Raises `UnreadableError`."""
        refuse_withheld(self.disk, path)
        if has_secret_content(content.source):
            raise UnreadableError(WITHHELD_FOR_CONTENT)
        return self._contents.masked(path, content)

    def hash(self, path: str) -> str:
        refuse_withheld(self.disk, path)
        return self.unmasked.hash(path)

    def is_edited(self, path: str) -> bool:
        """Whether a buffer holds something else than the file does."""
        try:
            return self._is_overlaid(path) and self.unmasked.hash(path) != self.disk.hash(path)
        except UnreadableError:
            return True

    def text(self, path: str) -> str | None:
        try:
            return as_text(self.content(path).source)
        except UnreadableError:
            return None

    def language(self, path: str) -> Language | None:
        """A file's language, by its suffix or else by its shebang."""

        def by_shebang() -> Language | None:
            try:
                return language_of(path, self.unmasked.content(path).source)
            except UnreadableError:
                return None

        if not may_be_script(path):
            return language_of(path)
        return (self if self._is_overlaid(path) else self.disk).memo(("language", path), by_shebang)

    def facts(self, path: str) -> FileFacts:
        """Empty for a file that cannot be read, or has no language."""
        language = self.language(path)
        try:
            return self._contents.facts(language, self.content(path)) if language else FileFacts()
        except UnreadableError:
            return FileFacts()

    def interface(self, path: str) -> Any:
        return self.memo(("interface", path), self._interface, path)

    def resolve(self, path: str, references: Sequence[Reference] | None = None) -> Resolution:
        """Resolve some of a file's references, or all of them."""
        language, facts = self.language(path), self.facts(path)
        if references is not None:
            facts = facts._replace(references=tuple(references))
        return language.resolve(path, facts, self) if language else Resolution()

    def anchors(self, path: str) -> Anchors | None:
        """None for a file of no known language, which has no names in it."""
        language = self.language(path)
        return self._contents.anchors(language, self.content(path).source) if language else None

    def fingerprint(self, ref: Ref) -> Fingerprint | None:
        """The fingerprint of a file or a name in it. None if the file has no such name."""
        language = self._fingerprinted_as(ref.path)
        if known := self._contents.known_fingerprint(self._key(ref, self.unmasked.hash(ref.path))):
            return None if known == NO_SUCH_NAME else known
        content = self.unmasked.content(ref.path)
        if language:
            found = self._contents.anchors(language, content.source).fingerprint(ref.name)
        else:
            from truemap_analyzers.fingerprints.plain_text import fingerprint_text

            found = None if ref.name else fingerprint_text(content.source)
        if content.saved:
            self._contents.keep_fingerprint(self._key(ref, content.hash), found or NO_SUCH_NAME)
        if not found:
            # That is asked next, and the parse is at hand now.
            self.is_damaged(ref.path)
        return found

    def meaning(self, ref: Ref) -> Meaning | None:
        """What a definition's names and surroundings add to its text. Like `logic` and `fragment`,
        it is None for prose and data, for a missing name, and for a file that cannot be read."""

        def ask(meanings: "FileMeanings") -> Meaning | None:
            return (found := meanings.meaning(ref.name)) and found.without_values()

        return self._about_meaning("meaning", ref, ask, Meaning.unpacked)

    def logic(self, ref: Ref) -> Logic | None:
        return self._about_meaning("logic", ref, lambda each: each.logic(ref.name), Logic._make)

    def fragment(
        self, ref: Ref, part: Literal["shape", "heading", "field", "setup"]
    ) -> Fragment | None:
        """A type without its methods, only its header, what sets a field in this file, or the
        statements that prepare a test."""

        def ask(meanings: "FileMeanings") -> Fragment | None:
            if part == "setup":
                return meanings.setup(ref.name)
            if part == "heading":
                return meanings.heading(ref.name)
            owner, _, name = ref.name.rpartition(".")
            return meanings.shape(ref.name) if part == "shape" else meanings.field(owner, name)

        return self._about_meaning(part, ref, ask, Fragment._make)

    def calls_with_unused_result(self, path: str) -> frozenset[tuple[int, str]]:
        """The line and the callee's last name for each call that is a statement by itself."""

        def look_up() -> frozenset[tuple[int, str]]:
            if not (language := self.language(path)):
                return frozenset()
            content = self.unmasked.content(path)
            key = cache_key("unused results", language, content.hash)
            find = partial(language.calls_with_unused_result, content.source)
            return frozenset(self._contents.derived(key, find, keep=content.saved))

        return self.memo(("unused results", path), look_up)

    def is_damaged(self, path: str) -> bool:
        """Whether a syntax error may hide a name in a file."""
        content = self.unmasked.content(path)
        key = cache_key("damaged", self.language(path), content.hash)

        def look() -> bool:
            return bool((anchors := self.unmasked.anchors(path)) and anchors.damaged)

        return bool(self._contents.derived(key, look, keep=content.saved))

    def not_fingerprinted(self, path: str, names: Iterable[str]) -> list[str]:
        """The names in a file for which `fingerprint` would have to read it."""
        known, content_hash = self._contents.known_fingerprint, self.unmasked.hash(path)
        return [name for name in names if not known(self._key(Ref(path, name), content_hash))]

    def containing(
        self, words: tuple[str, ...], suffixes: tuple[str, ...] = ("",), *, any_case: bool = False
    ) -> list[str]:
        """The files that hold every one of some words, sorted."""
        buffers = [path for path in self.overlays if self._is_overlaid(path)]
        found = set(self.disk.containing(words, suffixes, any_case)).difference(buffers)
        fold = bytes.lower if any_case else bytes
        found.update(
            path
            for path in buffers
            if path.lower().endswith(suffixes)
            and all(fold(word.encode()) in fold(self.overlays[path]) for word in words)
        )
        return sorted(found)

    def _about_meaning(
        self,
        what: str,
        ref: Ref,
        ask: Callable[["FileMeanings"], T | None],
        unpacked: Callable[[Any], T],
    ) -> T | None:
        files, language = self.unmasked, self.language(ref.path)
        if language is None or not language.meaning_rules:
            return None

        def compute() -> T | None:
            source, definitions = files.content(ref.path).source, files.facts(ref.path).definitions
            meanings = self._contents.meanings(language, source, definitions)
            return ask(meanings) if meanings else None

        def look_up() -> T | None:
            try:
                key = cache_key(f"{what}:{ref.name}", language, files.hash(ref.path))
                # A meaning holds words of the code, some of them from its strings.
                keep = is_saved and (what != "meaning" or not self._holds_secrets(ref.path))
                found = self._contents.derived(key, compute, keep=keep)
            except (UnreadableError, RecursionError):
                return None
            return None if found is None else unpacked(found)

        # Saved files are looked at once, so that a keystroke costs only its own file.
        is_saved = not self._is_overlaid(ref.path)
        return (self.disk if is_saved else files).memo((what, ref), look_up)

    def _holds_secrets(self, path: str) -> bool:
        """Whether masking changes or withholds a file, so that the cached facts are not of it."""

        def look() -> bool:
            try:
                return bool(self.masked(path, self.unmasked.content(path)).secrets)
            except UnreadableError:
                return True

        return (self if self._is_overlaid(path) else self.disk).memo(("holds secrets", path), look)

    def _fingerprinted_as(self, path: str) -> Language | None:
        return self.language(path)

    def _key(self, ref: Ref, content_hash: str) -> str:
        return cache_key(f"fingerprint:{ref.name}", self._fingerprinted_as(ref.path), content_hash)

    def _is_overlaid(self, path: str) -> bool:
        return path in self.overlays and self.exists(path) and not self.disk.is_sealed(path)

    def _interface(self, path: str) -> Any:
        language = self.language(path)
        try:
            return self._contents.stored_interface(language, self.hash(path)) if language else None
        except KeyError:
            return self.facts(path).interface
        except UnreadableError:
            return None


class UnmaskedFileSet(FileSet):
    """The same files with their secrets, so that verdicts do not depend on what is withheld.

    Nothing from here may be shown or stored but hashes, positions and the names in a ref. It has
    the same `disk` as the masked file set, so a key of `disk.memo` must tell the two apart.
    """

    @property
    def unmasked(self) -> FileSet:
        return self

    def content(self, path: str) -> Content:
        if not self._is_overlaid(path):
            return self.disk.read(path)
        return self.memo(
            ("buffer", path), lambda: content_of(normalise(self.overlays[path]), saved=False)
        )

    def hash(self, path: str) -> str:
        return self.content(path).hash if self._is_overlaid(path) else self.disk.hash(path)

    def facts(self, path: str) -> FileFacts:
        return self.memo(("facts", path), self._facts, path)

    def _facts(self, path: str) -> FileFacts:
        if not (language := self.language(path)):
            return FileFacts()
        try:
            content = self.content(path)
            shared = content if self._holds_secrets(path) else self.masked(path, content)
            return self._contents.facts(language, shared)
        except UnreadableError:
            return FileFacts()

    def _interface(self, path: str) -> Any:
        return self.facts(path).interface if self._holds_secrets(path) else super()._interface(path)


class FirstSchemeFileSet(UnmaskedFileSet):
    """The same files, fingerprinted under each language's `/1` scheme as old receipts were."""

    def _fingerprinted_as(self, path: str) -> Language | None:
        return first_language_of(path)
