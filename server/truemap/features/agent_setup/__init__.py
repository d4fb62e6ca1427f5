"""Shows, and on request writes, the files that connect coding agents to a repository."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from truemap.features.agent_setup.agents import GUIDANCE, agents
from truemap.features.agent_setup.merging import merged
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.agents import AgentSetup, SetupFile
from truemap_graph.errors import TruemapError, UnreadableError
from truemap_graph.store.files import read_regular, write_atomically

_LARGEST_FILE = 5_000_000


def set_up(
    workspace: Workspace, names: Sequence[str], *, command: str = "truemap", write: bool = False
) -> AgentSetup:
    """With no names, every agent. If any file cannot be added to, none is written."""
    known = agents(command)
    if unknown := [name for name in names if name not in known]:
        raise TruemapError(f"there is no set-up for {unknown[0]}; name any of {', '.join(known)}")
    if write and not names:
        raise TruemapError(f"name the agents to write for, of {', '.join(known)}")
    chosen = [known[name] for name in dict.fromkeys(names or known)]
    parts: dict[str, str | dict[str, Any]] = {
        **{path: each for agent in chosen for path, each in agent.settings.items()},
        **{agent.guidance_path: GUIDANCE for agent in chosen},
    }
    files, warnings, changes = [], [], {}
    for path, wanted in parts.items():
        try:
            change = _change(workspace.root, path, wanted)
        except (ValueError, UnreadableError) as error:
            problem = f"cannot add to {path}: {error}"
            if write:
                raise TruemapError(f"{problem}; mend it, or add by hand without --write") from None
            warnings.append(problem)
            change = {workspace.root / path: b""}
        changes.update(change)
        files.append(
            SetupFile(
                path=path,
                agents=tuple(a.title for a in chosen if path in (*a.settings, a.guidance_path)),
                content=merged(path, "", wanted),
                state="present" if not change else "written" if write else "missing",
            )
        )
    for file, data in changes.items() if write else ():
        _write(file, data)
    if not shutil.which(command):
        warnings.append(f"{command} is not on the PATH; give its full path with --command")
    steps = tuple(f"In {agent.title}, {agent.step}." for agent in chosen)
    return AgentSetup(files=tuple(files), steps=steps, warnings=tuple(warnings))


def _change(root: Path, path: str, wanted: str | dict[str, Any]) -> dict[Path, bytes]:
    """The file to write and its new content, if it needs any."""
    # CLAUDE.md is often a link to AGENTS.md.
    file = Path(os.path.realpath(root / path))
    if not file.is_relative_to(root) or ".git" in file.relative_to(root).parts:
        raise UnreadableError("a link leads it out of the repository's files")
    saved = read_regular(file, _LARGEST_FILE).decode() if os.path.lexists(file) else ""
    mark = "\ufeff" if saved.startswith("\ufeff") else ""
    line_end = "\r\n" if 0 < saved.count("\r\n") == saved.count("\n") else "\n"
    text = saved.removeprefix(mark).replace(line_end, "\n")
    new = merged(path, text, wanted)
    return {} if new == text else {file: (mark + new.replace("\n", line_end)).encode()}


def _write(file: Path, data: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        # Such a file may hold other servers' keys, and be readable by its owner alone.
        write_atomically(file, data, file.stat().st_mode if file.exists() else None)
    except OSError as error:
        raise TruemapError(f"cannot write {file} ({error.strerror}); mend that and retry") from None
