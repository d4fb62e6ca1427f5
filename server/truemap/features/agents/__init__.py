"""What coding agents are given and may hand back: role prompts and proposals."""

from typing import TYPE_CHECKING

from truemap.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from truemap.features.agents.agent_proposals import propose_with_evidence
    from truemap.features.agents.prompt import assemble_prompt
    from truemap.features.agents.worker_proposals import import_proposals
else:
    __getattr__ = lazy_exports(__name__)

__all__ = ["assemble_prompt", "import_proposals", "propose_with_evidence"]
