"""Says which source files use or declare a word, with no index and no parsing."""

from contextlib import suppress
from functools import lru_cache, partial

from truemap.workspace.files.contents import Contents
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.withholding import why_withheld
from truemap_analyzers.prose.code_words import declared_words, may_hold_code, used_words
from truemap_graph.errors import UnreadableError


def files_using(word: str, files: FileSet, contents: Contents) -> list[str]:
    return _holders(f" {word} ".encode(), files, contents)


def files_declaring(word: str, files: FileSet, contents: Contents) -> list[str]:
    """The files that may declare a word. There can be false positives: see `declared_words`."""
    return _holders(f" ={word} ".encode(), files, contents)


def _holders(entry: bytes, files: FileSet, contents: Contents) -> list[str]:
    words = files.disk.memo("vocabulary", lambda: _saved_words(files, contents))
    saved = files.disk.memo(
        ("holders", entry), lambda: [path for path, words in words.items() if entry in words]
    )
    found = [path for path in saved if path not in files.overlays]
    for path in words.keys() & files.overlays.keys():
        with suppress(UnreadableError):
            found += [path] if entry in _buffer_words(files.unmasked.content(path).source) else []
    return sorted(found)


def _saved_words(files: FileSet, contents: Contents) -> dict[str, bytes]:
    disk, saved = files.disk, files.variant(files.disk, {})

    def words_of(path: str) -> bytes:
        if why_withheld(disk, path):
            # A name that moved to a withheld file is not gone. These words stay out of the cache.
            return _words(saved.unmasked.content(path).source)
        key = f"{saved.hash(path)}:words"
        words: bytes = contents.derived(key, lambda: _words(saved.content(path).source))
        return words

    words = {}
    for path in filter(may_hold_code, files.listing.stamps):
        with suppress(UnreadableError):
            words[path] = saved.until_edited("words", path, partial(words_of, path))
    return words


def _words(source: bytes) -> bytes:
    return b" ".join([b"", *used_words(source), *(b"=" + w for w in declared_words(source)), b""])


_buffer_words = lru_cache(maxsize=64)(_words)
