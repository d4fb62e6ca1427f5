"""Derives JSON Schemas from the documents. Any document in their package is included."""

import ast
import inspect
import pkgutil
import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from itertools import pairwise
from types import UnionType
from typing import Any, cast, get_args

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from truemap_graph import documents
from truemap_graph.documents.base import AnyDocument, Document
from truemap_graph.documents.catalog import Catalog, Operation
from truemap_graph.documents.notes import Proposal, Record
from truemap_graph.documents.plain import PlainDocument

_BASE_CLASSES = {Document, PlainDocument, Proposal, Record}
"""Only their subclasses are ever stored or exchanged."""


def catalog(operations: Iterable[Operation]) -> Catalog:
    models = public_documents()
    references, shared = TypeAdapter.json_schemas(
        [(name, "validation", TypeAdapter(model)) for name, model in models.items()],
        ref_template="#/definitions/{model}",
        schema_generator=_Described,
    )
    return Catalog(
        documents={name: references[name, "validation"] for name in models},
        operations=tuple(operations),
        definitions=shared["$defs"],
    )


def public_documents() -> dict[str, type[AnyDocument]]:
    """Every document by name."""
    modules = pkgutil.iter_modules(documents.__path__, f"{documents.__name__}.")
    found = (each for module in modules for each in vars(import_module(module.name)).values())
    models = {each for each in found if isinstance(each, type) and issubclass(each, AnyDocument)}
    return {name_of(model): model for model in sorted(models - _BASE_CLASSES, key=name_of)}


def name_of(model: type) -> str:
    """A document's name in the catalog, such as `check-report`."""
    return re.sub(r"(?<!^)(?=[A-Z])", "-", model.__name__).lower()


def names_of(returned: type | UnionType) -> tuple[str, ...]:
    """The names of a document, or of each in a union."""
    models = get_args(returned) if isinstance(returned, UnionType) else (returned,)
    return tuple(map(name_of, models))


def schema_of(model: type | UnionType, *, described: bool = True) -> dict[str, Any]:
    """A schema that stands alone. MCP requires that even a union's says that it is an object."""
    generator = _Described if described else _Untitled
    return TypeAdapter[Any](cast(Any, model)).json_schema(schema_generator=generator) | {
        "type": "object"
    }


class _Untitled(GenerateJsonSchema):
    """Generates schemas without titles, which would only repeat names."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        return self._of_class(schema["cls"], super().model_schema(schema))

    def dataclass_schema(self, schema: Any) -> JsonSchemaValue:
        return self._of_class(schema["cls"], super().dataclass_schema(schema))

    def _of_class(self, cls: type, found: JsonSchemaValue) -> JsonSchemaValue:
        found.pop("title", None)
        return found


class _Described(_Untitled):
    """Adds fields' docstrings to a schema. Having pydantic read them would slow every command."""

    def _of_class(self, cls: type, found: JsonSchemaValue) -> JsonSchemaValue:
        found = super()._of_class(cls, found)
        for model in reversed(cls.__mro__):
            if model.__module__.startswith("truemap"):
                for field, docstring in _docstrings(model.__module__)[model.__name__].items():
                    if field in found["properties"]:
                        found["properties"][field]["description"] = docstring
        return found


@cache
def _docstrings(module: str) -> dict[str, dict[str, str]]:
    """The docstrings of a module's fields, by class and field."""
    parsed = ast.parse(inspect.getsource(import_module(module)))
    return {
        each.name: {
            ast.unparse(field.target): " ".join(str(below.value.value).split())
            for field, below in pairwise(each.body)
            if isinstance(field, ast.AnnAssign)
            and isinstance(below, ast.Expr)
            and isinstance(below.value, ast.Constant)
        }
        for each in parsed.body
        if isinstance(each, ast.ClassDef)
    }
