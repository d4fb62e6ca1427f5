"""Notes, patches and receipts as the text files that a repository commits."""

import json
import re
import tomllib
from collections.abc import Callable
from textwrap import dedent
from typing import Any, TypeVar, get_args

import tomli_w
from pydantic import BaseModel, ValidationError

from truemap_graph.documents.base import Document
from truemap_graph.documents.notes import CONFLICT_MARKER, Note, Patch, Receipt
from truemap_graph.errors import FormatError
from truemap_graph.profiles import ARCHITECTURE

M = TypeVar("M", bound=BaseModel)

_FRONT_MATTER = re.compile(r"\A(\s*\+\+\+[ \t]*\n)(.*?)^\+\+\+[ \t]*$", re.DOTALL | re.MULTILINE)
# tomllib takes memory quadratic in the parts of a key.
_DEEP_KEY = re.compile(r"""(?m)(?:^|[{,])[ \t\[]{0,80}(?:(?>[\w-]+|"[^"]*"|'[^']*') ?\. ?){100}""")
_DRAFT_HELP = (
    "# Write the note between the triple quotes and save.\n"
    "# Then accept it with a code action here, or with `truemap review accept {id}`.\n"
)
_ESCAPES_HELP = "# This text needs TOML's escapes: if you edit it, type each backslash twice.\n"
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_READ_FIRST = ("text", "reason", "action", "verdict", "by_guards", "reviewer")
_QUOTES = "'''"
PATCH_TEXT_OPENING = f"\ntext = {_QUOTES}\n"


def decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FormatError("the file is not UTF-8; save it as UTF-8", line) from None


def parse_note(id: str, text: str) -> Note:
    _refuse_conflict(text)
    match = _FRONT_MATTER.match(text)
    if not match:
        raise FormatError("a note starts with TOML between two lines of +++")
    # Blank lines in place of the opening fence keep TOML's line numbers those of the file.
    fields = _toml("\n" * match[1].count("\n") + match[2])
    if "text" in fields:
        raise FormatError("the text belongs after the closing +++", _line_of("text", text))
    fields = {**_with_default_watch(fields), "id": id, "text": text[match.end() :]}
    note = validate(Note, fields, text)
    if not note.text:
        raise FormatError("the note has no text", text.count("\n", 0, match.end()) + 1)
    return note


def parse_patch(id: str, text: str) -> Patch:
    fields = _patch_fields(text)
    _map_text(fields, dedent)
    if isinstance(fields.get("content"), dict):
        fields["content"] = _with_default_watch(fields["content"])
    return validate(Patch, {**fields, "id": id}, text)


def parse_receipt(id: str, text: str) -> Receipt:
    return parse_toml(Receipt, text, id=id)


def parse_toml(model: type[M], text: str, **given: object) -> M:
    return validate(model, {**_toml(text), **given}, text)


def parse_json(model: type[M], data: bytes) -> M:
    return validate(model, json_object(data))


def json_object(data: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(data)
        # An escape can spell half a character, which no file or terminal takes.
        json.dumps(fields, ensure_ascii=False).encode()
    except RecursionError:
        raise FormatError("invalid JSON: nested too deeply") from None
    except ValueError as error:
        raise FormatError(f"invalid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise FormatError("it must be a JSON object")
    return fields


def format_note(note: Note) -> str:
    fields = {**note.stored_fields(), "watch": note.watch}
    del fields["id"], fields["text"]
    return f"+++\n{tomli_w.dumps(fields)}+++\n\n{note.text}\n"


def format_patch(patch: Patch) -> str:
    """The note's text is in a literal string, so that what someone types there is kept as typed."""
    fields: dict[str, Any] = patch.stored_fields()
    del fields["id"]
    if patch.reason:
        fields["reason"] = _indented(patch.reason)
    if patch.content is None:
        return tomli_w.dumps(fields, multiline_strings=True)
    from_editor, text = patch.via == "lsp", patch.content.text
    heading = _DRAFT_HELP.format(id=patch.id) if from_editor else ""
    # In a draft, a margin would be mixed up with the indentation of the lines that are typed.
    is_draft = from_editor and (patch.action == "revise" or not text)
    text = f"{text}\n" if is_draft else _indented(text)
    fields["content"].pop("text", None)
    fields["content"]["watch"] = patch.content.watch
    if _CONTROL_CHARACTER.search(text) or (_QUOTES in text and not is_draft):
        fields["content"]["text"] = text
        return heading + _ESCAPES_HELP + tomli_w.dumps(fields, multiline_strings=True)
    seen = fields.pop("seen", None)
    # With `seen` taken out, `content` is the last table, and its text can be appended.
    written = heading + tomli_w.dumps(fields, multiline_strings=True).removesuffix("\n")
    written += f"{PATCH_TEXT_OPENING}{text}{_QUOTES}\n"
    return f"{written}\n{tomli_w.dumps({'seen': seen})}" if seen else written


def split_patch_text(source: str) -> tuple[str, str | None]:
    """A patch's file with the lines of its literal text emptied, and that text if it has one.

    The text ends at the last line that starts with three single quotes, so it may hold them too.
    """
    before, opening, rest = source.partition(PATCH_TEXT_OPENING)
    text, closing, after = rest.rpartition(f"\n{_QUOTES}")
    if not closing:
        return source, None
    return before + opening + "\n" * text.count("\n") + closing + after, text


def format_receipt(receipt: Receipt) -> str:
    """For someone who reads a diff: the note's words and the reason, then who reviewed, and then
    one line for each thing that is watched."""
    fields: dict[str, Any] = receipt.stored_fields()
    del fields["id"]
    watched = {key: fields.pop(key) for key in ("anchors", "guards") if key in fields}
    first = {key: fields.pop(key) for key in _READ_FIRST if key in fields}
    lines = [f"{key} = {_inline(value)}\n" for key, value in (first | fields).items()]
    lines += (f"{key} = {_one_line_each(records, '')}\n" for key, records in watched.items())
    return "".join(lines)


def format_toml(document: Document) -> str:
    """Without its id, which is its file's name."""
    fields = document.stored_fields()
    del fields["id"]
    return tomli_w.dumps(fields)


def validate(model: type[M], fields: dict[str, Any], text: str = "") -> M:
    """Build a document, or say which field is wrong and, if it came from `text`, on which line."""
    version = fields.get("schema_version")
    if isinstance(version, int) and version > _newest_version(model):
        message = f"it has format version {version}; upgrade Truemap to read it"
        raise FormatError(message, _line_of("schema_version", text))
    try:
        return model.model_validate(fields)
    except ValidationError as failure:
        error = failure.errors()[0]
    keys = [key for key in error["loc"] if isinstance(key, str)]
    if keys == ["id"] and error["type"] == "string_pattern_mismatch":
        raise FormatError("the file's name must be lower-case letters, digits, - and _")
    message = {
        "extra_forbidden": "is not a known field",
        "missing": "is missing",
        "tuple_type": 'must be a list, such as ["a", "b"]',
    }.get(error["type"], error["msg"].removeprefix("Value error, ").removeprefix("Input "))
    if not keys:
        raise FormatError(message)
    raise FormatError(f"`{'.'.join(keys)}` {message}", _line_of(keys[-1], text))


def _newest_version(model: type[BaseModel]) -> int:
    field = model.model_fields.get("schema_version")
    return int(max(get_args(field.annotation))) if field else 1


def _one_line_each(records: list[dict[str, Any]], margin: str) -> str:
    """A TOML array of inline tables, in which a table's own dependencies are lines below it."""
    lines = []
    for record in records:
        below = record.pop("dependencies", None)
        pairs = [f"{key} = {_inline(value)}" for key, value in record.items()]
        pairs += [f"dependencies = {_one_line_each(below, margin + '  ')}"] if below else []
        lines.append(f"{margin}  {{ {', '.join(pairs)} }},\n")
    return f"[\n{''.join(lines)}{margin}]"


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_inline(k)} = {_inline(v)}' for k, v in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")


def _patch_fields(source: str) -> dict[str, Any]:
    _refuse_conflict(source)
    try:
        return _toml(source)
    except FormatError:
        # TOML cannot hold three single quotes in a literal string, but a person may type them.
        without_text, text = split_patch_text(source)
        fields = _toml(without_text)
        if text is None or not isinstance(fields.get("content"), dict):
            raise
        return {**fields, "content": {**fields["content"], "text": text}}


def _indented(text: str) -> str:
    """Indent a patch's text, so that it shares no line with the note or receipt that replaces the
    patch. Otherwise git would detect a rename, which conflicts with another branch's review."""
    return re.sub(r"(?m)^(?=.)", "  ", text) + "\n"


def _toml(text: str) -> dict[str, Any]:
    _refuse_conflict(text)
    if text.count(".") > 1000 and (key := _DEEP_KEY.search(text)):
        raise FormatError("invalid TOML: nested too deeply", text.count("\n", 0, key.start()) + 1)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise FormatError("invalid TOML: nested too deeply") from None
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        message = f"invalid TOML: {str(error).partition(' (at ')[0]}"
        raise FormatError(message, int(line[1]) if line else max(1, text.count("\n"))) from None


def _refuse_conflict(text: str) -> None:
    if marker := CONFLICT_MARKER.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        raise FormatError("it has merge conflict markers; resolve the conflict", line)


def _with_default_watch(fields: dict[str, Any]) -> dict[str, Any]:
    return {"watch": ARCHITECTURE.note_kinds.get(str(fields.get("kind")), "code"), **fields}


def _map_text(patch: dict[str, Any], change: Callable[[str], str]) -> None:
    for table, key in ((patch, "reason"), (patch.get("content"), "text")):
        if isinstance(table, dict) and isinstance(table.get(key), str):
            table[key] = change(table[key])


def _line_of(key: str, text: str) -> int:
    match = re.search(rf"^[ \t]*{re.escape(key)}[ \t]*=", text, re.MULTILINE)
    return text.count("\n", 0, match.start()) + 1 if match else 1
