"""`truemap/explain`."""

from typing import Any

from truemap.features.explain import explain as explain_ref
from truemap.features.explain import explain_path
from truemap.lsp.params import ExplainParams, read_params
from truemap.lsp.session import Session
from truemap.workspace.index.early_answers import Subject
from truemap_graph.documents.explanation import CallPath, Explanation


async def explain(session: Session, given: Any) -> Explanation | CallPath:
    params = read_params(ExplainParams, given)
    synchronizer, _ = session.find(params.uri)
    workspace = synchronizer.root.workspace
    if params.to:
        await synchronizer.indexed()
        return await synchronizer.answer(
            lambda: workspace.query(explain_path, params.ref, params.to)
        )
    return await synchronizer.answer_early(
        Subject(refs=[params.ref]), lambda: workspace.query(explain_ref, params.ref, params.limit)
    )
