"""The base classes of the documents that a packet is made of.

Importing pydantic would be a third of a packet's time. So these are dataclasses, and pydantic loads
only when one is converted to or from JSON. Their constructors check no value, so nothing that is
stored may be one.
"""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, Field, dataclass, field, fields, replace
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, dataclass_transform

import msgpack

if TYPE_CHECKING:
    from pydantic import ConfigDict, TypeAdapter


class Encoded:
    """The MessagePack encoding, which every document has."""

    def stored_fields(self) -> dict[str, object]:
        """The fields to write: the version always, and no default."""
        values = _adapter(type(self)).dump_python(self, mode="json", exclude_defaults=True)
        return {"schema_version": vars(self)["schema_version"], **values}

    def pack(self) -> bytes:
        packed: bytes = msgpack.packb(self.stored_fields())
        return packed

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        document: Self = _adapter(cls).validate_python(msgpack.unpackb(packed))
        return document


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field,))
class PlainPart:
    """A piece of a document. Its methods do what those of a pydantic model do."""

    __pydantic_config__: ClassVar["ConfigDict"] = {"extra": "forbid"}
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    _defaults: ClassVar[dict[str, object]]

    def __init_subclass__(cls) -> None:
        # Each method that `dataclass` writes takes time to compile, so they are shared.
        dataclass(kw_only=True, init=False, eq=False, repr=False)(cls)
        cls._defaults = {e.name: e.default for e in fields(cls) if e.default is not MISSING}

    def __init__(self, **values: object) -> None:
        vars(self).update(self._defaults, **values)
        if wrong := vars(self).keys() ^ self.__dataclass_fields__.keys():
            raise TypeError(f"{type(self).__name__} lacks or does not take {sorted(wrong)}")

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(frozenset(vars(self).items()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"

    def model_copy(self, *, update: Mapping[str, Any]) -> Self:
        return replace(self, **update)

    def model_dump(self, **options: Any) -> dict[str, Any]:
        values: dict[str, Any] = _adapter(type(self)).dump_python(self, **options)
        return values

    @classmethod
    def model_validate(cls, values: object) -> Self:
        part: Self = _adapter(cls).validate_python(values)
        return part


class PlainDocument(PlainPart, Encoded):
    """Something exchanged on its own."""

    schema_version: Literal[1] = 1


def _new_adapter(model: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(model)


_adapter: Callable[[type], "TypeAdapter[Any]"] = cache(_new_adapter)
