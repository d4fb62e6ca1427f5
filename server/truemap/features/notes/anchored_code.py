"""Answers what a verdict asks about the present code: its hashes, meaning and dependencies."""

import re
from collections.abc import Sequence

from truemap.features.code.folder_fingerprints import folder_logic
from truemap.features.notes.code_at_ref import code_at, describe_syntax_error
from truemap.features.notes.code_search import (
    bodies_of,
    inherited_methods,
    other_parts_of,
    overrides_of,
)
from truemap.features.notes.code_uses import kind_of, uses_of
from truemap.features.notes.file_outline import outline_of
from truemap.features.notes.moved_code import equal_code
from truemap.features.notes.moved_imports import follows_a_move
from truemap.features.notes.reexports import meaning_with_reexports
from truemap.features.notes.setup_code import setup_of
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.sparse import with_omitted_files
from truemap_graph.documents.notes import AnchorRecord, DependencyRecord, DependencyWatch, Watch
from truemap_graph.ids import digest_parts
from truemap_graph.meaning import DEFINED, SHORT_HASH, Logic, Meaning
from truemap_graph.notes.present_code import CodeAtRef, Use
from truemap_graph.refs import Ref, recorded_ref

_NO_HASHES = ("", "", "")


class AnchoredCode:
    """Implements the `Code` protocol over one set of files, such as the work tree or a commit."""

    def __init__(self, files: FileSet) -> None:
        self.files = with_omitted_files(files).unmasked
        self._refs = self.files.disk.memo("recorded refs", dict[str, Ref])
        self._changed: dict[tuple[str, ...], bool] = {}

    def ref(self, text: str) -> Ref:
        if text not in self._refs:
            self._refs[text] = recorded_ref(text, self.files.exists)
        return self._refs[text]

    def look(self, ref: str, watch: Watch) -> CodeAtRef:
        return code_at(self.files, self.ref(ref), watch)

    def find(self, record: AnchorRecord) -> Sequence[str]:
        return self.files.memo(
            ("equal code", record.scheme, record.nameless, record.logic, record.landmarks),
            lambda: [str(ref) for ref in equal_code(self, self.files, record)],
        )

    def meaning(self, ref: str) -> Meaning | None:
        return meaning_with_reexports(self.files, self.ref(ref))

    def follows_a_move(self, path: str, line: int, replaced: Sequence[str]) -> bool:
        return follows_a_move(self.files, path, line, replaced)

    def context(self, ref: str) -> str:
        """A hash of what surrounds a definition, and of what its file binds its names to."""
        meaning = self.meaning(ref)
        if meaning and not self.ref(ref).name:
            # A file's own imports are in its text.
            return meaning.context_hash(()) if meaning.reexports else ""
        return meaning.context_hash() if meaning else ""

    def logic(self, ref: str) -> Logic | None:
        place = self.ref(ref)
        if place.is_folder:
            return self.files.memo(("logic", place), folder_logic, self.files, place.path)
        return self.files.logic(place)

    def name_role(self, ref: str) -> str:
        if meaning := self.meaning(ref):
            return meaning.name_role
        return "data key" if kind_of(self.files, self.ref(ref)) == "key" else ""

    def uses(self, ref: str, watch: DependencyWatch) -> Sequence[Use]:
        return uses_of(self.files, self.ref(ref), watch)

    def test_setup(self, ref: str) -> Sequence[str]:
        return [str(each) for each in setup_of(self.files, self.ref(ref))]

    def search(self, ref: str) -> Sequence[str]:
        searches = (bodies_of, overrides_of, inherited_methods, other_parts_of, setup_of)
        return [str(each) for search in searches for each in search(self.files, self.ref(ref))]

    def dependency_record(self, ref: str, watch: DependencyWatch) -> DependencyRecord | None:
        """What a receipt keeps of a dependency. None if it cannot be read or parsed."""
        scheme, syntax, context = self.dependency_hashes(ref, watch)
        if watch != "absent" and not syntax:
            return None
        logic = self._logic_and_context_hash(ref) if watch == "code" else ""
        return DependencyRecord(
            ref=ref, watch=watch, scheme=scheme, syntax=syntax, context=context, logic=logic
        )

    def dependency_hashes(self, ref: str, watch: DependencyWatch) -> tuple[str, str, str]:
        """A dependency's `scheme`, `syntax` and `context` hashes. `logic` is slow, so it is left
        out."""
        place = self.ref(ref)
        if watch == "code":
            found = self.look(ref, "code").fingerprint
            is_whole = found is not None and not found.damaged
            return (
                (found.scheme, found.syntax, self.context(ref))
                if found and is_whole
                else _NO_HASHES
            )
        if watch == "heading":
            heading = self.files.fragment(place, "heading")
            return "", heading.hash if heading else "none", ""
        if watch == "setup":
            setup = self.files.fragment(place, "setup")
            return ("", setup.hash, "") if setup else _NO_HASHES
        fragment = self.files.fragment(place, "shape" if watch in ("shape", "name") else "field")
        if watch == "absent" and not fragment and kind_of(self.files, place):
            return "", "defined", ""
        return ("", fragment.hash, "") if fragment else _NO_HASHES

    def has_changed(self, ref: str, record: DependencyRecord) -> bool:
        # Many notes record one helper alike, so it is looked at once.
        hashes = (record.scheme, record.text, record.syntax, record.context, record.logic)
        if (key := (ref, record.watch, *hashes)) not in self._changed:
            self._changed[key] = self._has_changed(ref, record)
        return self._changed[key]

    def signature_words(self, ref: str) -> frozenset[str]:
        place = self.ref(ref)
        definitions = self.files.facts(place.path).definitions
        inside = (each for each in definitions if place.contains(Ref(place.path, each.name)))
        return frozenset(word for each in inside for word in re.findall(r"[\w$]+", each.signature))

    def place(self, ref: str, watch: DependencyWatch = "code") -> tuple[str, int]:
        place = self.ref(ref)
        if watch == "heading" and (heading := self.files.fragment(place, "heading")):
            return place.path, heading.lines[0][0] if heading.lines else 1
        if watch == "setup" and (setup := self.files.fragment(place, "setup")) and setup.lines:
            return place.path, setup.lines[0][0]
        if watch in ("field", "absent") and (fragment := self.files.fragment(place, "field")):
            return place.path, fragment.lines[0][0]
        definitions = outline_of(self.files, place.path).named(place.name) if place.name else ()
        return place.path or "./", definitions[0].name_line if definitions else 1

    def unsaved_syntax_error(self, ref: str) -> str:
        place = self.ref(ref)
        is_broken = self.files.is_edited(place.path) and self.files.facts(place.path).problems
        return describe_syntax_error(self.files, place) if is_broken else ""

    def _has_changed(self, ref: str, record: DependencyRecord) -> bool:
        if record.watch != "code":
            syntax = self.dependency_hashes(ref, record.watch)[1]
            return syntax != record.syntax and not self._is_unclear(ref, is_found=bool(syntax))
        present = self.look(ref, "code")
        now = present.comparable_to(record)
        if now is None or now.damaged or now.scheme != record.scheme:
            return present.exists is False
        is_same_text = now.text == record.text or now.syntax == record.syntax
        if is_same_text and record.context in ("", self.context(ref)):
            return False
        is_alike = bool(record.logic) and record.logic == self._logic_and_context_hash(ref)
        return not is_alike and not (is_same_text and self.unsaved_syntax_error(ref))

    def _logic_and_context_hash(self, ref: str) -> str:
        """A hash of a dependency's logic and of the outside names that it uses. Names defined in
        the repository are left out, since each is recorded as a dependency of its own."""
        if (logic := self.logic(ref)) is None:
            return ""
        context = ""
        if meaning := self.meaning(ref):
            linked = {each.free_name for each in self.uses(ref, "code")}
            outside = (each for each in meaning.names if each.name not in linked)
            named = [e for e in outside if e.origin not in ("", DEFINED) and not e.only_in_types]
            context = meaning.context_hash(named)
        return digest_parts(logic.hash, context)[:SHORT_HASH]

    def _is_unclear(self, ref: str, *, is_found: bool) -> bool:
        """Whether a difference may be due to a file that cannot be read, or is being typed in."""
        path = self.ref(ref).path
        is_hidden = not is_found and self.files.exists(path) and self.files.text(path) is None
        return is_hidden or bool(self.unsaved_syntax_error(ref))
