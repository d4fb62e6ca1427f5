"""Memories, their patches and their receipts as terminal text."""

from truemap.cli.note_text import anchor_lines
from truemap_graph.documents.memory import MemoryPatch, MemoryReport, StepReceipt
from truemap_graph.documents.memory_view import MemoryView
from truemap_graph.reports.wording import describe_trust, memory_outcome, quoted, shorten


def memory_line(memory: MemoryView) -> str:
    refs = ", ".join(anchor.current_ref for anchor in memory.anchors)
    heading = f"{memory.id}  {memory.role}  {memory.kind} ({describe_trust(memory)})  {refs}"
    return f"{heading.rstrip()}\n{quoted(shorten(memory.text, 92))}"


def memories_in_full(report: MemoryReport) -> str:
    """Each memory with its steps and the patches to it, then the patches that add memories."""
    parts = []
    for memory in report.memories:
        steps = (f"  {step_line(each)}" for each in report.receipts if each.note == memory.id)
        parts.append("\n".join([memory_in_full(memory), *steps]))
        parts += (patch_in_full(patch) for patch in report.patches if patch.note == memory.id)
    shown = {memory.id for memory in report.memories}
    parts += (patch_in_full(patch) for patch in report.patches if patch.note not in shown)
    return "\n\n".join(parts)


def step_line(receipt: StepReceipt) -> str:
    when = receipt.reviewed_at[:16].replace("T", " ")
    who = f" by {shorten(receipt.reviewer)}" if receipt.reviewer else ""
    why = f": {shorten(receipt.reason, 400)}" if receipt.reason else ""
    return f"{when}  {receipt.action} {receipt.verdict}{who} ({receipt.id}){why}"


def outcome(report: MemoryReport) -> str:
    """What a step did, and what to do next."""
    ids = " ".join(patch.id for patch in report.patches)
    waiting = [f"Nothing changes until: truemap memory accept {ids}"] if ids else []
    return "\n".join([*memory_outcome(report), *waiting])


def memory_in_full(memory: MemoryView) -> str:
    lines = [
        f"{memory.kind.capitalize()} {memory.id} ({describe_trust(memory)})",
        quoted(memory.text),
    ]
    lines.append(f"  {memory.profile} memory of role {memory.role}, {memory.state}")
    lines += [f"  topic: {memory.topic}"] if memory.topic else []
    if memory.expires_at and memory.freshness:
        unless = "cited" if memory.kind == "evidence" else "promoted"
        lines.append(f"  expires on {memory.expires_at[:10]} unless {unless}")
    lines += (f"  evidence: {ref}" for ref in memory.evidence)
    return "\n".join([*lines, *map(anchor_lines, memory.anchors)])


def patch_in_full(patch: MemoryPatch) -> str:
    lines = [f"Patch {patch.id}: {patch.action} memory {patch.note} of role {patch.role}"]
    if content := patch.content:
        on = f" on {', '.join(content.anchors)}, watching {content.watch}"
        lines += [quoted(content.text), f"  {content.kind}{on if content.anchors else ''}"]
        labels = {"topic": content.topic, "urgency": content.urgency}
        lines += (f"  {name}: {value}" for name, value in labels.items() if value)
        lines += (f"  evidence: {ref}" for ref in content.evidence)
    reason = f": {shorten(patch.reason, 400)}" if patch.reason else ""
    lines.append(f"  proposed by {shorten(patch.proposer)} through {patch.via}{reason}")
    return "\n".join(lines)
