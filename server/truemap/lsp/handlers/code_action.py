"""`textDocument/codeAction`."""

from lsprotocol import types

from truemap.features import editor
from truemap.features.check import check
from truemap.lsp.escaping import as_line
from truemap.lsp.root import Buffer, Root
from truemap.lsp.session import Session
from truemap_graph.documents.findings import HAS_QUICK_FIX

_FIX = types.CodeActionKind.QuickFix


async def code_action(
    session: Session, params: types.CodeActionParams
) -> list[types.Command | types.CodeAction] | None:
    opened, context = session.open_document(params.text_document.uri), params.context
    if not opened or (context.only and _FIX not in context.only):
        return None
    root, buffer = opened
    workspace, line = root.workspace, params.range.start.line + 1
    found = await root.answer(
        "cursor", lambda: workspace.query(editor.code_actions_at, buffer.path, line)
    )
    # Notes can be added anywhere, which must not light a bulb on every line.
    if context.only or context.trigger_kind == types.CodeActionTriggerKind.Automatic:
        found = [action for action in found if action.is_fix]
    if root.client.asks_questions:
        found = [action.as_dialogue() for action in found]
    if not root.client.runs_guards:
        found = [action for action in found if action.operation != "runGuards"]
    commands = [_command(action, buffer, root) for action in found]
    if not root.client.declares("text_document.code_action.code_action_literal_support"):
        return [*commands]
    actions = [
        types.CodeAction(command.title, _FIX if action.is_fix else None, command=command)
        for action, command in zip(found, commands, strict=True)
    ]
    if any(each.code in HAS_QUICK_FIX for each in context.diagnostics):
        return [*await _edits(root, buffer, params.range), *actions]
    return [*actions]


def _command(action: "editor.CodeAction", buffer: Buffer, root: Root) -> types.Command:
    argument = {**action.arguments, "uri": buffer.uri, "interactive": True}
    if action.operation == "runGuards":
        argument["root"] = str(root.path)
    return types.Command(
        as_line(action.title), command=f"truemap.{action.operation}", arguments=[argument]
    )


async def _edits(root: Root, buffer: Buffer, within: types.Range) -> list[types.CodeAction]:
    mapper = buffer.mapper
    report = await root.answer("typing", lambda: root.workspace.query(check, [buffer.path]))
    return [
        types.CodeAction(
            as_line(f"Replace {each.ref} with {each.suggestion}"),
            _FIX,
            edit=types.WorkspaceEdit({buffer.uri: [types.TextEdit(span, each.suggestion)]}),
        )
        for each in report.findings
        if each.code in HAS_QUICK_FIX and each.suggestion and buffer.mapper is mapper
        for span in [mapper.range(each.line, each.start, each.end)]
        if within.start.line <= span.start.line <= within.end.line
    ]
