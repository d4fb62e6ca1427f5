"""Says which whole files are withheld: never shown, but unlike sealed ones, still hashed."""

from truemap.workspace.files.agent_lists import LIST_FILES, AgentList, read_agent_lists
from truemap.workspace.files.disk import Disk
from truemap.workspace.files.settings import SEALED, chosen_sealing
from truemap_analyzers.secrets.files import has_secret_name
from truemap_graph.errors import UnreadableError

WITHHELD = "withheld"
"""The first word of every reason for withholding a file."""
WITHHELD_FOR_CONTENT = f"{WITHHELD} as a private key or credentials"
WITHHELD_VALUE_CHANGED = "\\ A withheld value changed"
"""A remark in a diff, written as git writes its remark on a missing newline."""


def agent_lists(disk: Disk) -> tuple[AgentList, ...]:
    def list_files() -> list[str]:
        return [path for path in disk.listing.stamps if path.endswith(LIST_FILES)]

    def read() -> tuple[AgentList, ...]:
        return read_agent_lists(disk.root, disk.listing.memo("agent lists", list_files))

    return disk.memo("agent lists", read)


def inherit_agent_lists(past: Disk, present: Disk) -> None:
    """Apply the current ignore lists to a past commit too."""
    past.memo("agent lists", lambda: agent_lists(present))


def hiding_rules(disk: Disk) -> tuple[object, ...]:
    """All seal patterns and ignore lists. Data cached under other rules may hold hidden text."""
    return disk.sealed, agent_lists(disk)


def why_withheld(disk: Disk, path: str) -> str:
    """Why nothing may be shown of whatever is or was at a path. Empty if it may be."""
    if disk.is_sealed(path):
        return SEALED
    for each in agent_lists(disk):
        if each.has(path):
            return f"{WITHHELD} by {each.name}"
    if has_secret_name(path) and chosen_sealing(path, disk.sealed) is not False:
        return f"{WITHHELD} for its name"
    return ""


def refuse_withheld(disk: Disk, path: str) -> None:
    if reason := why_withheld(disk, path):
        raise UnreadableError(reason)
