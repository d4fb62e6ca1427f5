"""The one prompt: `truemap prompt` for the server's role."""

from truemap.mcp.arguments import Arguments
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.launch import DEFAULT_BUDGET

NAME = "prompt"
DESCRIPTION = (
    "A prompt to start a task with: the role's instruction, its memory, the code and notes that "
    "bear on the task, and what to hand back."
)


class PromptArguments(Arguments):
    task: str
    """The task in plain words."""
    budget: int = DEFAULT_BUDGET
    """The most tokens to use."""


def text_of(workspace: Workspace, given: PromptArguments) -> str:
    # Few agents ask for a prompt, and all wait for the server to start.
    from truemap.features.agents import assemble_prompt

    return assemble_prompt(workspace, given.task, given.budget).render()
