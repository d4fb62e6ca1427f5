"""Finds the code that uses a resource, such as `env:DB_URL`, and fingerprints that code.

It needs no index.
"""

import re
from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from truemap.workspace.files.file_set import FileSet
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_analyzers.registry import first_language_of, may_be_script
from truemap_graph.facts import SETTINGS_FIELD
from truemap_graph.fingerprint import Fingerprint
from truemap_graph.ids import digest_parts
from truemap_graph.refs import Ref

if TYPE_CHECKING:
    from truemap_analyzers.dataflow.linking import LinkedFlow
    from truemap_graph.documents.notes import DependencyRecord

SCHEME = "resource/2"
FIRST_SCHEME = "resource/1"
"""It leaves out the users in components, notebooks and scripts, which were plain text then,
and the fields of settings classes."""


class User(NamedTuple):
    """A definition, or a file's top level, and how it touches a resource."""

    ref: Ref
    touches: tuple["LinkedFlow", ...]

    @property
    def edges(self) -> str:
        return " ".join(sorted({each.flow.edge for each in self.touches}))


def users_of(files: FileSet, resource: Ref) -> list[User]:
    """The code that uses a resource. Source comes before tests, and writers before readers."""

    def gather() -> list[User]:
        if resource.is_route:
            return _of_route(files, resource)
        users = [user for path in _suspects(files, resource) for user in _in(files, path, resource)]
        return sorted(users, key=lambda u: (file_kind(u.ref.path) != "source", u.edges == "reads"))

    return files.memo(("users", resource), gather)


def touches_in(files: FileSet, path: str) -> list["LinkedFlow"]:
    """The resources that a file uses. Saved files are cached, so a keystroke rereads only one."""
    from truemap_analyzers.dataflow.linking import link_flows

    memo = files.memo if path in files.overlays else files.disk.memo
    return memo(("touches", type(files), path), lambda: link_flows(path, files.facts(path), files))


def user_fingerprints(files: FileSet, resource: Ref) -> dict[Ref, Fingerprint]:
    from truemap.features.code.folder_fingerprints import member_fingerprint

    users = users_of(files.unmasked, resource)
    return {user.ref: member_fingerprint(files, user.ref) for user in users}


def user_records(files: FileSet, resource: Ref) -> list["DependencyRecord"]:
    """What a receipt keeps of each user, so that a change can be placed and shown."""
    from truemap_graph.documents.notes import DependencyRecord

    return [
        DependencyRecord(ref=str(ref), scheme=each.scheme, text=each.text, syntax=each.syntax)
        for ref, each in user_fingerprints(files, resource).items()
    ]


def resource_fingerprint(files: FileSet, resource: Ref, scheme: str = SCHEME) -> Fingerprint | None:
    """Fingerprint the code that uses a resource.

    The signature hash covers which definitions use it and how. The syntax hash covers their code,
    ignoring their names.
    """
    from truemap.features.code.route_handlers import served_fingerprint

    files = files.unmasked
    users, prints = users_of(files, resource), user_fingerprints(files, resource)
    if scheme == FIRST_SCHEME:
        users = [each for each in users if _was_known_at_first(files, each)]
    for user in users if resource.is_route else ():
        prints[user.ref] = served_fingerprint(files, resource, user.ref, prints[user.ref])
    # Half-typed code may hide a user, or hold a new one.
    edited = (path for path in _suspects(files, resource) if files.is_edited(path))
    damaged = any(files.facts(path).problems for path in edited)
    if not users and not damaged and scheme == SCHEME:
        return None
    syntax = digest_parts(*sorted(f"{user.edges} {prints[user.ref].nameless}" for user in users))
    return Fingerprint(
        scheme,
        text=digest_parts(*sorted(f"{u.edges} {u.ref} {prints[u.ref].text}" for u in users)),
        syntax=syntax,
        signature=digest_parts(*sorted(f"{user.edges} {user.ref}" for user in users)),
        unannotated=syntax,
        nameless=syntax,
        damaged=damaged,
    )


def _was_known_at_first(files: FileSet, user: User) -> bool:
    path = user.ref.path
    was_plain_text = files.language(path) is not None and first_language_of(path) is None
    return not was_plain_text and any(each.flow.how != SETTINGS_FIELD for each in user.touches)


def _of_route(files: FileSet, route: Ref) -> list[User]:
    """A route's users are the code that serves it. Its clients do not change what it does."""
    from truemap.features.code.route_handlers import serving_code

    by_ref = defaultdict(list)
    for ref, touch in serving_code(files, route):
        by_ref[ref].append(touch)
    return [User(ref, tuple(touches)) for ref, touches in by_ref.items()]


def _suspects(files: FileSet, resource: Ref) -> list[str]:
    """The files that may use a resource: those that contain the last word of its name."""
    from truemap.features.code.route_handlers import route_files
    from truemap_analyzers.dataflow.linking import SUFFIXES

    if resource.is_route:
        # With no handler left, a half-typed constant in any buffer may be why.
        serving = [each.ref.path for each in users_of(files, resource)]
        return [*route_files(files), *(serving or files.overlays)]
    kind, _, name = resource.path.partition(":")
    word = ["", *re.findall(r"\w+", name)][-1]
    suffixes = (*SUFFIXES, *files.disk.memo("scripts", lambda: _scripts(files)))
    if resource.path == "program:python" or resource.path == "program:node":
        launchers = files.containing(("executable" if word == "python" else "execPath",), suffixes)
        return sorted({*launchers, *files.containing((word,), suffixes)})
    return files.containing((word,), suffixes, any_case=kind in ("table", "schema"))


def _scripts(files: FileSet) -> list[str]:
    """The paths of the files that are code by their shebang, in lower case as suffixes are."""
    return [
        each.lower()
        for each in files.listing.stamps
        if may_be_script(each) and files.language(each)
    ]


def _in(files: FileSet, path: str, resource: Ref) -> list[User]:
    by_owner = defaultdict(list)
    for touch in touches_in(files, path):
        if touch.target == resource:
            by_owner[touch.owner].append(touch)
    return [User(Ref(path, owner), tuple(found)) for owner, found in by_owner.items()]
