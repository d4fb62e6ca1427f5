"""The user's own settings. Only they may name a URL, a key or a command: a repository never can."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, SecretStr

from truemap.workspace import locations
from truemap_graph.documents.base import Part
from truemap_graph.errors import FormatError, TruemapError
from truemap_graph.notes.text_formats import decode, parse_toml


def _web_address(url: str) -> str:
    if url and not re.fullmatch(r"https?://[\w.\[\]:-]+(/[!-~]*)?", url, re.ASCII):
        raise ValueError("must look like http://HOST:PORT or https://HOST")
    return url


Url = Annotated[str, AfterValidator(_web_address)]


class VectorSettings(Part):
    embedder: Literal["onnx", "ollama"] = "onnx"
    model: str = ""
    """For ONNX, a name on the Hugging Face Hub or an absolute folder. Empty means MiniLM."""
    weights: str = "onnx/model_quantized.onnx"
    ollama_url: Url = Field(default="http://localhost:11434", min_length=1)
    qdrant_url: Url = ""
    """Empty means the embedded engine."""
    qdrant_key: SecretStr = SecretStr("")


class RemoteSettings(Part):
    url: str = Field(min_length=1)
    """Of a git repository. A relative path counts from the settings' folder."""
    trusted: bool = Field(default=False, strict=True)
    """Whether project documents may go there."""


class UserSettings(Part):
    remotes: dict[str, RemoteSettings] = Field(default_factory=dict)
    vectors: VectorSettings = Field(default_factory=VectorSettings)


def read_user_settings() -> UserSettings:
    """A missing file gives the defaults, and a broken one an error with its line."""
    path = user_settings_path()
    try:
        return parse_toml(UserSettings, decode(path.read_bytes()))
    except FileNotFoundError:
        return UserSettings()
    except OSError as error:
        raise TruemapError(f"cannot read {path} ({error.strerror})") from None
    except FormatError as error:
        raise TruemapError(f"{path}:{error.line}: {error}") from None


def user_settings_path() -> Path:
    return locations.config_folder() / "settings.toml"
