"""`truemap/search`."""

from typing import Any

from truemap.features.context import search as search_for
from truemap.features.context import subject_of_search
from truemap.lsp.params import SearchParams, read_params
from truemap.lsp.session import Session
from truemap_graph.documents.search import SearchResults


async def search(session: Session, given: Any) -> SearchResults:
    params = read_params(SearchParams, given)
    synchronizer, _ = session.find(params.uri)
    workspace, options = synchronizer.root.workspace, params.model_dump(exclude={"uri"})
    subject = subject_of_search(params.text, params.paths, params.kinds)
    return await synchronizer.answer_early(subject, lambda: workspace.query(search_for, **options))
