"""Finds a note's recorded dependencies in the present code, and tells which have changed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from truemap_graph.documents.freshness import Cause, CauseKind
from truemap_graph.documents.notes import EVIDENCE, AnchorRecord, DependencyRecord
from truemap_graph.notes.present_code import Code, Use


class Dependency(NamedTuple):
    """A recorded dependency as it is now."""

    record: DependencyRecord
    now_at: str
    """It differs from the recorded ref if the code moved, or its name leads elsewhere."""
    changed: bool
    chain: tuple[str, ...]
    """The dependencies that lead from the anchor to this one."""


def dependencies_now(record: AnchorRecord, code: Code, anchor: str) -> list[Dependency]:
    """Each dependency of a record, for an anchor whose code is now at `anchor`."""
    found: dict[str, Dependency] = {}
    for each in record.relied_on:
        parent = found.get(each.via)
        if each.via == EVIDENCE:
            now_at = _beside(each.ref, anchor, code)
        elif each.watch == "setup":
            now_at = anchor
        elif parent:
            uses = code.uses(parent.now_at, parent.record.watch)
            now_at = _now_at(each, parent.now_at, uses, code)
        else:
            # A receipt from before meanings were recorded does not say how the code named these.
            uses = code.uses(anchor, "code") if record.meaning else ()
            now_at = _now_at(each, anchor, uses, code)
        chain = (*parent.chain, parent.now_at) if parent else ()
        found[each.ref] = Dependency(each, now_at, code.has_changed(now_at, each), chain)
    return list(found.values())


def changed_only(dependencies: Sequence[Dependency]) -> list[Dependency]:
    return [each for each in dependencies if each.changed and each.record.watch != "name"]


def dependency_causes(dependencies: Sequence[Dependency], code: Code) -> Iterator[Cause]:
    for each in changed_only(dependencies):
        path, line = code.place(each.now_at, each.record.watch)
        yield Cause(
            kind=_kind(each.record), subject=each.now_at, path=path, line=line, via=each.chain
        )


def leaf(ref: str) -> str:
    """The last part of a definition's name."""
    return ref.rpartition("::")[2].rpartition(".")[2]


def _kind(record: DependencyRecord) -> CauseKind:
    if record.watch == "heading":
        return "other-part"
    if record.essential:
        return "inherited-fields" if record.watch == "shape" else "body"
    if record.via == EVIDENCE:
        return "evidence"
    return "override" if record.watch == "absent" else "dependency"


def _now_at(record: DependencyRecord, user: str, uses: Sequence[Use], code: Code) -> str:
    """Where a dependency is now, found by resolving again the name that `user` has for it."""
    alike = [each for each in uses if each.watch == record.watch]
    spelled = [each.ref for each in alike if each.spelling in record.names]
    name = leaf(record.ref)
    namesakes = (e.ref for e in alike if e.ref.endswith(name) and leaf(e.ref) == name)
    named = list(dict.fromkeys(spelled or namesakes))
    if record.ref in named:
        return record.ref
    # Of several namesakes, each may be another dependency, such as a second type's `close`.
    if not record.searched and (spelled or len(named) == 1):
        # One name may lead to both a prototype and its body.
        return next((ref for ref in named if not code.has_changed(ref, record)), named[0])
    if record.watch == "absent" or code.look(record.ref, "exists").exists is not False:
        return record.ref
    if record.searched:
        named = [ref for ref in code.search(user) if leaf(ref) == name]
    if not named and record.watch in ("shape", "heading"):
        # A method's own type may be renamed with no change to the method.
        owner = leaf(user.rpartition(".")[0])
        candidates = code.search(user) if record.searched else [each.ref for each in alike]
        named = [ref for ref in candidates if leaf(ref) in (owner, leaf(user))]
    equal = (ref for ref in named if not code.has_changed(ref, record))
    if record.searched:
        return next(equal, named[0] if len(named) == 1 else record.ref)
    return next(equal, "") or _beside(record.ref, user, code)


def _beside(ref: str, user: str, code: Code) -> str:
    """The ref, or if it is gone, the same name in `user`'s file, as after that file was renamed."""
    if "::" not in ref or code.look(ref, "exists").exists is not False:
        return ref
    beside = f"{user.partition('::')[0]}::{ref.partition('::')[2]}"
    return ref if code.look(beside, "exists").exists is False else beside
