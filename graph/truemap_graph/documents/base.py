"""The base classes of the documents that are pydantic models. See also `plain`."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from truemap_graph.documents.plain import Encoded, PlainDocument


class Part(BaseModel):
    """A piece of a document."""

    # Building every model's validator at import would slow each command by what it never uses.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Document(Part, Encoded):
    """Something stored or exchanged on its own."""

    schema_version: Literal[1] = 1


AnyDocument = Document | PlainDocument
