"""Turns text into search terms, the same way for files and for queries."""

import re
import threading
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

TERMS_VERSION = f"{Stemmer.version()} {unicodedata.unidata_version}"
"""What decides a text's terms, besides this code."""
LONGEST_WORD = 80
"""Longer runs of letters are hashes or encoded data."""

_REMEMBERED_WORDS = 100_000
_SEPARATORS = bytes(
    byte if byte >= 0x80 or chr(byte).isalnum() or chr(byte) in "_\n" else 0x20
    for byte in range(256)
)
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_RUNS = f"([{_UNSPACED}]+)|([^\\W{_UNSPACED}]+)"
"""Compiled when it is first needed, since that is slow."""
_SPACED_RUNS = r"()(\w+)"
"""The same for a word whose only unusual characters are accents, dashes or quotation marks."""
_PARTS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")


def terms_of(text: str) -> list[str]:
    """The terms of a text in order.

    An identifier gives its stemmed parts and then itself, so `get_user` and `getUser` are alike.
    Scripts written without spaces give their characters and each adjacent pair.
    """
    return terms_of_words(text.encode("utf-8", "replace").translate(_SEPARATORS).split())


def lines_of_words(source: bytes) -> list[bytes]:
    """A file's lines, with spaces in place of all that separates words."""
    return source.removesuffix(b"\n").translate(_SEPARATORS).split(b"\n")


def terms_of_words(words: Iterable[bytes]) -> list[str]:
    terms: list[str] = []
    vocabulary = _PER_THREAD.vocabulary
    for word in words:
        terms += vocabulary[word]
    return terms


def term_text(text: str) -> str:
    """The terms of a text in order, each followed by a space."""
    return " ".join([*terms_of(text), ""])


def name_key(name: str) -> str:
    """The last part of a qualified name, as the index of defined names holds it."""
    last = name.rpartition(".")[2]
    return last.lower() if last.isidentifier() else ""


def forget_words() -> None:
    """Free this thread's cache of tokenised words."""
    _PER_THREAD.vocabulary.forget()


class _Vocabulary(dict[bytes, tuple[str, ...]]):
    """Remembers each word's terms, since most words of a repository recur."""

    def __init__(self) -> None:
        self._stem_once = Stemmer.Stemmer("english", 0).stemWord
        self._stem = lru_cache(_REMEMBERED_WORDS)(self._stem_once)

    def forget(self) -> None:
        self.clear()
        self._stem.cache_clear()

    def __missing__(self, encoded: bytes) -> tuple[str, ...]:
        if len(self) >= _REMEMBERED_WORDS:
            self.clear()
        word = encoded.decode(errors="replace")
        if word.isascii():
            terms = self._identifier(word)
        elif _is_plain_word(word):
            terms = (word.casefold(),)
        else:
            terms = tuple(self._any_script(word))
        self[encoded] = terms
        return terms

    def _identifier(self, word: str) -> tuple[str, ...]:
        if not 1 < len(word) <= LONGEST_WORD:
            return ()
        if word.isalpha() and word[1:].islower():
            return (self._stem(word.lower()),)
        parts = word.split("_")
        if not (word.islower() and (whole := "".join(parts)).isalpha()):
            parts = " ".join(_PARTS.findall(word)).lower().split()
            whole = "".join(parts)
        terms = [self._stem(part) for part in parts if len(part) > 1]
        if len(parts) - parts.count("") > 1:
            terms.append(self._stem_once(whole))
        return tuple(terms)

    def _any_script(self, word: str) -> list[str]:
        terms: list[str] = []
        word = unicodedata.normalize("NFKC", word)
        is_spaced = all(each < _UNSPACED[0] or "\u2000" <= each <= "\u206f" for each in word)
        for unspaced, spaced in re.findall(_SPACED_RUNS if is_spaced else _RUNS, word):
            if unspaced:
                terms += unspaced
                terms += map(str.__add__, unspaced, unspaced[1:])
            elif spaced.isascii():
                terms += self._identifier(spaced)
            elif len(spaced) <= LONGEST_WORD:
                terms += filter(None, spaced.casefold().split("_"))
        return terms


def _is_plain_word(word: str) -> bool:
    """Whether a word that is not ASCII is one term, as most in a translation are."""
    is_spaced = word.isalpha() and len(word) <= LONGEST_WORD and max(word) < _UNSPACED[0]
    return is_spaced and unicodedata.is_normalized("NFKC", word)


class _PerThread(threading.local):
    """Each thread's own tokenizer state, since a stemmer may not be shared between threads."""

    def __init__(self) -> None:
        self.vocabulary = _Vocabulary()


_PER_THREAD = _PerThread()
