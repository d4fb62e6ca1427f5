"""The paragraph that tells agents when to use Truemap, and which instruction file gets it.

Claude Code reads `AGENTS.md` only where there is no `CLAUDE.md`, so Truemap never creates one.
"""

import re

from truemap.features.setup.draft import Draft, appended, joined
from truemap.workspace.files.instructions import CLAUDE_FILES
from truemap_analyzers.prose.instruction_text import GUIDANCE_CLOSING, GUIDANCE_OPENING

AGENTS_FILE = "AGENTS.md"

_OPENING, _CLOSING = GUIDANCE_OPENING, GUIDANCE_CLOSING
_PARAGRAPH = """\
## Truemap

This repository keeps reviewed notes on its code, which go stale when that code changes. Use
Truemap's tools, or where you lack them, its commands. Start a task with `context`
(`truemap context "TASK"`). Before you change code that others depend on, call `explain`
(`truemap explain NAME`), and keep to the invariants that it shows. Call `check` (`truemap check`)
before you finish. If a note went stale, fix the code, or `propose` to confirm, revise or retire it
(`truemap note confirm ID --reason "WHY"`). Use `remember` for a trap that you would hit again
(`truemap memory add NAME --role coding --text "FACT"`); `context` and `explain` show it, as
commands if you add `--role coding`. Never accept a patch or edit `.truemap/` yourself: a person
reviews those.
"""
_FIRST_RELEASES_PARAGRAPH = """\
## Truemap

This repository keeps reviewed notes on its code, which go stale when that code changes. Start a
task with Truemap's `context` tool (or `truemap context "TASK"`), and call `explain` before you
change code that others depend on. Keep to the invariants that they show. Call `check` before you
finish. If a note went stale, fix the code, or `propose` to confirm, revise or retire the note, with
evidence. Never accept a patch or edit `.truemap/` yourself: a person reviews those.
"""
_BLOCK = f"{_OPENING}\n{_PARAGRAPH}{_CLOSING}\n"
_OPENING_LINE = re.compile(rf"^{_OPENING}[ \t\r]*$", re.MULTILINE)
_CLOSING_LINE = re.compile(rf"{_CLOSING}[ \t\r]*\n?")
_IMPORT = re.compile(r"(?<!\S)@(?:\.\.?/)?AGENTS\.md\b")


def has_guidance(text: str) -> bool:
    return bool(_OPENING_LINE.search(text))


def with_guidance(text: str) -> str:
    """Add the paragraph, or replace the first release's if the user has not reworded it."""
    if not has_guidance(text):
        return appended(text, _BLOCK)
    paragraph = _PARAGRAPH.rstrip().replace("\n", "\r\n" if "\r\n" in text else "\n")
    outdated = r"\s+".join(map(re.escape, _FIRST_RELEASES_PARAGRAPH.split()))
    return re.sub(outdated, lambda _: paragraph, text)


def without_guidance(text: str) -> str:
    """Remove Truemap's paragraph. Lines that the user wrote between its markers stay."""
    while opening := _OPENING_LINE.search(text):
        closing = _CLOSING_LINE.search(text, opening.end())
        if closing is None:
            raise ValueError(f"{_OPENING} has no {_CLOSING} after it")
        # A formatter may have wrapped the paragraph at another width.
        ours = f" {' '.join((_PARAGRAPH + _FIRST_RELEASES_PARAGRAPH).split())} "
        lines = text[opening.end() : closing.start()].splitlines(keepends=True)
        kept = (
            line for line in lines if line.strip() and f" {' '.join(line.split())} " not in ours
        )
        text = joined(text[: opening.start()], "".join(kept) + text[closing.end() :])
    return text


def file_for_claude(draft: Draft) -> str:
    """Claude Code's file: `CLAUDE.md`, unless that is missing or leads to `AGENTS.md`."""
    texts = {path: draft.read(path, str) for path in CLAUDE_FILES}
    for path, text in texts.items():
        if has_guidance(text or "") and not draft.is_same_file(path, AGENTS_FILE):
            return path
    for path, text in texts.items():
        # With `core.symlinks` off, git checks a link out as a file that holds its target.
        is_link = draft.is_same_file(path, AGENTS_FILE) or text in (
            AGENTS_FILE,
            f"../{AGENTS_FILE}",
        )
        if is_link or _IMPORT.search(text or ""):
            return AGENTS_FILE
    present = (path for path in texts if draft.exists(path))
    return next(present, AGENTS_FILE)


def restore_agents_file(draft: Draft) -> None:
    """Repair a `CLAUDE.md` that an earlier `setup` created, which hides `AGENTS.md`.

    Such a file is recognised by Truemap's marker at its start.
    """
    path = CLAUDE_FILES[0]
    text = draft.read(path, str) or ""
    if not text.startswith(_OPENING) or draft.is_link(path):
        return
    if draft.is_same_file(path, AGENTS_FILE):
        return
    if with_guidance(text).split() == _BLOCK.split():
        draft.edit(path, lambda _: "")
    elif draft.read(AGENTS_FILE, without_guidance) and not _IMPORT.search(text):
        draft.edit(path, lambda _: f"@{AGENTS_FILE}\n\n{text}")
