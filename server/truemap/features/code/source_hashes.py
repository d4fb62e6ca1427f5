"""The hash of the source that a node is derived from."""

from collections.abc import Mapping

from truemap.features.code.resource_users import users_of
from truemap.workspace.files.file_set import FileSet
from truemap_graph.errors import UnreadableError
from truemap_graph.ids import digest_parts
from truemap_graph.refs import Ref


def source_hash(files: FileSet, ref: Ref) -> str:
    """The hash of the source behind a ref.

    A name's is its file's. A folder's comes from its children, a resource's from its users.
    """
    if ref.is_folder:
        children = files.children(ref.path)
        return files.memo(
            ("source hash", ref.path),
            lambda: folder_hash({child: source_hash(files, Ref(child)) for child in children}),
        )
    if ref.is_resource and not files.exists(ref.path):
        users = sorted({user.ref.path for user in users_of(files, ref)})
        return folder_hash({path: source_hash(files, Ref(path)) for path in users})
    try:
        return files.hash(ref.path)
    except UnreadableError as error:
        from truemap.workspace.index.tasks import skipped_hash

        return skipped_hash(str(error))


def folder_hash(children: Mapping[str, str]) -> str:
    """From each child's path and source hash, in the order of the paths."""
    return digest_parts(*(child + hashed for child, hashed in children.items()))
