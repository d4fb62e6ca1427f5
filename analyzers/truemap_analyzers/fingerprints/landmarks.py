"""Landmarks: hints in a receipt that tell which few files to parse when anchored code has moved.

Receipts are committed, and any word of a file may be a secret. So a landmark is not a word but its
length and one byte of its checksum, such as `14#a3`. One word in 256 of that length fits it, which
is enough to rule out most files and too little to tell what the word was.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from zlib import crc32

_MOST_LANDMARKS = 8
_LONGEST_LENGTH = 99
_LANDMARK = re.compile(r"([0-9]{1,2})#([0-9a-f]{2})")
_SPACE_OUT_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))


def landmarks_of(spellings: Iterable[bytes], text: bytes) -> tuple[str, ...]:
    """The landmarks of the longest words of `text`, taken from `spellings` if they have any."""
    written = {word.strip(b"_") for word in _words(text)} - {b""}
    words = written & {word.strip(b"_") for word in _words(b" ".join(spellings))} or written
    codes = sorted({ord(_checksum(word)) for word in words}, reverse=True)[:_MOST_LANDMARKS]
    return tuple(map(_spelled, codes))


def landmarks_in(source: bytes) -> set[str]:
    """The landmarks of all the words of a text."""
    return {_spelled(ord(each)) for each in _recent_checksums(source)}


def without_word(landmarks: tuple[str, ...], word: str) -> tuple[str, ...]:
    """Some landmarks, less that of one word unless it is the only one."""
    unwanted = landmarks_of([], word.encode())
    return tuple(each for each in landmarks if each not in unwanted) or landmarks


def word_checksums(source: bytes) -> str:
    """One checksum character for each word of a text, to search for those of `checksums_in`."""
    return "".join(map(_checksum, _words(source)))


@lru_cache(maxsize=4096)
def checksums_in(landmarks: tuple[str, ...]) -> str:
    """A character for each landmark. Empty for those that are plain text: the names of a folder's
    files, and the words in receipts from before landmarks were checksums."""
    parts = [match for match in map(_LANDMARK.fullmatch, landmarks) if match]
    is_all = len(parts) == len(landmarks)
    return "".join(chr(int(each[1]) << 8 | int(each[2], 16)) for each in parts) if is_all else ""


def has_landmarks(source: bytes, landmarks: tuple[str, ...]) -> bool:
    """Whether a text may hold the code that the landmarks were taken from."""
    if checksums := checksums_in(landmarks):
        return all(map(_recent_checksums(source).__contains__, checksums))
    return all(word.encode() in source for word in landmarks)


_recent_checksums = lru_cache(maxsize=4)(word_checksums)


@cache
def _spelled(code: int) -> str:
    return f"{code >> 8}#{code & 0xFF:02x}"


def _words(text: bytes) -> set[bytes]:
    return set(text.translate(_SPACE_OUT_WORDS).split())


def _checksum(word: bytes) -> str:
    # A formatter may turn Markdown's `*word*` into `_word_`.
    word = word.strip(b"_")
    return chr(min(len(word), _LONGEST_LENGTH) << 8 | crc32(word) & 0xFF)
