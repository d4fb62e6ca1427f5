"""`truemap/context` and `truemap/linkedContext`, and the command that shows a packet."""

from typing import Any

from truemap.features.code import ref_around
from truemap.features.context import context as packet_for
from truemap.features.context import subject_of_packet
from truemap.features.editor import with_links
from truemap.lsp.pages import show_page
from truemap.lsp.params import ContextParams, read_params
from truemap.lsp.session import Session
from truemap_graph.documents.navigation import LinkedPacket
from truemap_graph.documents.packet import Packet, Query
from truemap_graph.packets.options import DEFAULT_BUDGET


async def context(session: Session, given: Any) -> Packet:
    return await _packet(session, read_params(ContextParams, given))


async def linked_context(session: Session, given: Any) -> LinkedPacket:
    params = read_params(ContextParams, given)
    synchronizer, _ = session.find(params.uri)
    packet = await _packet(session, params)
    return await synchronizer.answer(lambda: synchronizer.root.workspace.query(with_links, packet))


async def show_context(session: Session, params: ContextParams) -> Packet:
    packet = await _packet(session, params)
    await show_page(session.client, "The context packet", "context.md", packet.markdown)
    return packet


async def _packet(session: Session, params: ContextParams) -> Packet:
    synchronizer, path = session.find(params.uri)
    workspace, budget = synchronizer.root.workspace, params.budget
    if budget is None:
        budget = session.settings.context_budget or DEFAULT_BUDGET

    def read_query() -> Query:
        focus = params.focus
        if params.position:
            focus += (str(ref_around(workspace.snapshot().files, path, params.position.line + 1)),)
        return Query(
            task=params.task, budget=budget, focus=focus, purpose=params.purpose, since=params.since
        )

    query = await synchronizer.answer(read_query)
    return await synchronizer.answer_early(
        subject_of_packet(query), lambda: workspace.query(packet_for, query)
    )
