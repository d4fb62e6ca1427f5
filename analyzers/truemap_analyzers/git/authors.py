"""Infers from git history the main authors of each file and folder."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from truemap_analyzers.git.log import Commit, under_present_names
from truemap_analyzers.git.runner import Git
from truemap_graph.lazy_patterns import lazy_pattern
from truemap_graph.refs import folders_above

MOST_COMMITS = 2000
"""How many of the newest commits count."""


def author_names(git: Git, authors: Sequence[str]) -> dict[str, str]:
    """Each author's name after `.mailmap`. Bots are left out."""
    asked = "".join(f"{each}\n" for each in authors).encode()
    mapped = git.run("check-mailmap", "--stdin", stdin=asked).decode(errors="replace").split("\n")
    return {
        author: known.rpartition("<")[0].strip() or known.strip("<>")
        for author, known in zip(authors, mapped, strict=False)
        if not _BOT.search(author) and not _BOT.search(known)
    }


def main_authors(
    commits: Mapping[str, Commit], names: Mapping[str, str], ignored: frozenset[str]
) -> dict[str, list[str]]:
    """By file and folder, from commits that come newest first.

    A commit counts once for a folder. For a file it counts by how much it added, so that a few
    small edits do not outweigh writing the file.

    Ages count from the newest commit, so that the answer does not change with the clock.
    """
    newest = next((commit.time for commit in commits.values()), 0)
    scores: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    oldest_size: dict[str, int] = {}
    for id, commit in under_present_names(commits):
        years = max(0, newest - commit.time) / _YEAR
        name, edits = names.get(commit.author), commit.edited
        oldest_size.update((path, before) for path, before, _ in edits)
        if name and edits and id not in ignored:
            weight = max(0.5**years, _LEAST_WEIGHT) * min(1, _SWEEPING / len(edits))
            for path, before, after in edits:
                scores[path][name] += weight * max(1, (after - before) / _SMALL_EDIT_BYTES)
            for folder in {each for path, _, _ in edits for each in folders_above(path)}:
                scores[folder][name] += weight
    return {path: _leaders(by_name, oldest_size.get(path, 0)) for path, by_name in scores.items()}


_LEAST_WEIGHT = 0.05
"""A commit's weight halves each year, but not below this."""
_SMALL_EDIT_BYTES = 500
_YEAR = 365 * 24 * 3600
_SWEEPING = 20
"""A commit that edits more files than this is spread thin over them."""
_MOST_NAMED = 3
_BOT = lazy_pattern(
    r"(?i)\[bot\]|(^|[\s<._+-])(ro)?bot(\d*@| <|[._-])|\b(dependabot|renovate(bot)?|greenkeeper"
    r"|github[- ]actions?|pre-commit-ci|imgbot|mergify|semantic-release|travis[- ]ci)\b"
    r"|^(bors|jenkins|weblate|transifex) <|\+(copilot|claude)@|(?-i:[a-z]Bot <)"
    r"|<(noreply@anthropic\.com|cursoragent@cursor\.com)>"
)


def _leaders(scores: Mapping[str, float], older_bytes: int) -> list[str]:
    """Nobody, if most of the credit is for `older_bytes`, which no commit that was read wrote."""
    if sum(scores.values()) < _LEAST_WEIGHT * older_bytes / _SMALL_EDIT_BYTES:
        return []
    ranked = sorted(scores, key=lambda name: (-scores[name], name))[:_MOST_NAMED]
    return [name for name in ranked if 3 * scores[name] >= scores[ranked[0]]]
