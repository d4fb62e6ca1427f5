"""Plans the edits that add or remove each agent's server, hooks and guidance."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from truemap.features.setup import guidance, hook_settings, server_settings
from truemap.features.setup.agents import COPILOT_SERVERS, SHARED_SERVERS, Server, agents
from truemap.features.setup.draft import Draft
from truemap.features.setup.hook_commands import Programs
from truemap.workspace.files.instructions import CLAUDE_FILES

_DEFAULT_PROGRAM = "truemap"


class Part(NamedTuple):
    """What Truemap keeps in one file. Both functions map the file's text to its new text."""

    path: str
    add: Callable[[str], str]
    remove: Callable[[str], str]


class Plan:
    """The set-up of one repository.

    Agents go by the names that `setup` takes. Nothing is written until the draft is saved.
    """

    def __init__(self, root: Path, command: str | None = None) -> None:
        self.draft = Draft(root)
        in_use = list(self._programs_in_use())
        self.program = command or next(iter(in_use), _DEFAULT_PROGRAM)
        self.agents = agents(self.program)
        self._programs = Programs([*in_use, self.program], replacement=command)
        [self._shared_server] = self.agents["claude"].servers
        self._copilot_server = self._shared_server._replace(path=COPILOT_SERVERS)
        self.avoids_shared_servers = self._would_hide_copilot_servers()

    def agents_set_up(self) -> list[str]:
        """The agents that are set up, judged by the files that only one agent uses."""
        names = []
        for name, agent in self.agents.items():
            has_hooks = partial(hook_settings.has_hooks, programs=self._programs)
            own = (server for server in agent.servers if server.path != SHARED_SERVERS)
            if self.draft.read(agent.hooks.path, has_hooks) or any(map(self._has_server, own)):
                names.append(name)
        if not {"claude", "vscode"} & set(names) and self._has_server(self._shared_server):
            names.append("claude")
        return names

    def parts(self, name: str) -> list[Part]:
        """Where an agent's server, hooks and guidance belong."""
        agent, servers = self.agents[name], list(self.agents[name].servers)
        if self.avoids_shared_servers and self._shared_server in servers:
            servers.remove(self._shared_server)
            servers += [self._copilot_server] if name == "vscode" else []
        hooks = Part(
            agent.hooks.path,
            partial(hook_settings.with_hooks, hooks=agent.hooks, programs=self._programs),
            partial(hook_settings.without_hooks, programs=self._programs),
        )
        page = guidance.file_for_claude(self.draft) if name == "claude" else guidance.AGENTS_FILE
        return [*map(self._server_part, servers), hooks, _guidance_part(page)]

    def add(self, names: Collection[str]) -> None:
        """Add what is missing, and repair what an earlier release wrote."""
        if "claude" in names:
            guidance.restore_agents_file(self.draft)
        if self.avoids_shared_servers and {"claude", "vscode"} & set(names):
            self.draft.edit(SHARED_SERVERS, self._server_part(self._shared_server).remove)
        for name in names:
            for part in self.parts(name):
                self.draft.edit(part.path, part.add)
        # Copilot also runs Claude Code's hooks, and one that fails there blocks it.
        for name in dict.fromkeys([*names, *(["claude"] if "vscode" in names else [])]):
            hooks = self.agents[name].hooks
            programs = self._programs if name in names else Programs(self._programs.in_use)
            repair = partial(hook_settings.with_hooks_repaired, hooks=hooks, programs=programs)
            if self.draft.read(hooks.path, repair) is not None:
                self.draft.edit(hooks.path, repair)

    def remove(self, names: Collection[str]) -> None:
        """Remove some agents' set-up, except the parts that another agent still needs."""
        staying = (name for name in self.agents_set_up() if name not in names)
        needed = [part.path for name in staying for part in self.parts(name)]
        for part in [part for name in names for part in self.possible_parts(name)]:
            if any(self.draft.is_same_file(part.path, path) for path in needed):
                continue
            # A file that cannot be parsed stops the others only if it may hold something of ours.
            is_parsed = self.draft.read(part.path, part.remove) is not None
            if is_parsed or "truemap" in (self.draft.read(part.path, str) or ""):
                self.draft.edit(part.path, part.remove)

    def possible_parts(self, name: str) -> list[Part]:
        """Every place where some run of `setup` may have put a part for an agent."""
        parts = [*self.parts(name), *map(self._server_part, self.agents[name].servers)]
        if name == "claude":
            parts += map(_guidance_part, (*CLAUDE_FILES, guidance.AGENTS_FILE))
        if name == "vscode":
            parts.append(self._server_part(self._copilot_server))
        return parts

    def mixed_commands(self, names: Collection[str]) -> Iterator[str]:
        """Names each command that runs the hook among other things, with its file."""
        find = partial(hook_settings.mixed_commands, programs=self._programs)
        for path in (self.agents[name].hooks.path for name in names):
            for command in sorted(self.draft.read(path, find) or ()):
                yield f"`{command}` in {path}"

    def _server_part(self, server: Server) -> Part:
        def add(text: str) -> str:
            text, program = server_settings.with_server(text, server), self._programs.replacement
            return server_settings.with_program(text, server, program) if program else text

        return Part(server.path, add, partial(server_settings.without_server, server=server))

    def _has_server(self, server: Server) -> bool:
        return bool(
            self.draft.read(server.path, partial(server_settings.has_server, server=server))
        )

    def _programs_in_use(self) -> Iterator[str]:
        for agent in agents(_DEFAULT_PROGRAM).values():
            for server in agent.servers:
                find = partial(server_settings.program_in, server=server)
                if program := self.draft.read(server.path, find):
                    yield program

    def _would_hide_copilot_servers(self) -> bool:
        """Whether the team has servers that Copilot CLI would lose to a `.mcp.json` of ours."""
        copilot, shared = self._copilot_server, self._shared_server
        held = self.draft.read(copilot.path, partial(server_settings.servers_in, server=copilot))
        if not set(held or ()) - {server_settings.NAME}:
            return False
        only_ours = server_settings.with_server("", shared)
        return not self.draft.exists(shared.path) or self.draft.read(shared.path, str) == only_ours


def _guidance_part(path: str) -> Part:
    return Part(path, guidance.with_guidance, guidance.without_guidance)
