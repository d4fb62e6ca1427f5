"""Which domain owns a file or folder, with the repository's own settings applied."""

from typing import TYPE_CHECKING

from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.domains import INHERITED_KINDS, Domain, domain_at
from truemap_graph.refs import Ref, folders_above

if TYPE_CHECKING:
    from truemap_graph.documents.config import DomainOverride


def domain_of(snapshot: Snapshot, path: str) -> Domain:
    """The domain that owns a file or folder.

    A folder is its own domain. A file belongs to the nearest folder below the root that is more
    than a plain folder, so that `crates/db/src/lib.rs` is in its crate. If there is none, it
    belongs to its own folder.
    """
    if Ref(path).is_folder:
        return _with_settings(snapshot, path)
    folders = folders_above(path)
    around = (_with_settings(snapshot, folder) for folder in folders[:-1])
    distinct = (each for each in around if (each.kind, each.source) != ("folder", "folder"))
    return next(distinct, None) or _with_settings(snapshot, folders[0])


def unused_overrides(snapshot: Snapshot) -> list[str]:
    """The folders that the settings name and the repository lacks."""
    return [
        folder for folder in _overrides(snapshot) if folder and not snapshot.files.exists(folder)
    ]


def _with_settings(snapshot: Snapshot, folder: str) -> Domain:
    domain, overrides = domain_at(folder, snapshot.files), _overrides(snapshot)
    given = (each for each in folders_above(folder) if each in overrides and overrides[each].kind)
    if (above := next(given, None)) is not None:
        if overrides[above].kind in INHERITED_KINDS:
            domain = domain._replace(kind=overrides[above].kind)
        elif (
            domain.kind in INHERITED_KINDS and domain.kind == domain_at(above, snapshot.files).kind
        ):
            domain = domain._replace(kind="folder")
    if folder not in overrides:
        return domain
    return domain._replace(source="config", **overrides[folder].model_dump(exclude_defaults=True))


def _overrides(snapshot: Snapshot) -> dict[str, "DomainOverride"]:
    def by_folder() -> dict[str, "DomainOverride"]:
        config = snapshot.written_config
        return {
            "".join(f"{part}/" for part in written.split("/") if part not in ("", ".")): override
            for written, override in (config.domains if config else {}).items()
        }

    return snapshot.files.memo("domain overrides", by_folder)
