"""The summary of any file or domain, derived when asked for and again when a child changes."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from truemap.features.code.domains import domain_of
from truemap.features.code.outlines import outline_of
from truemap.features.code.source_hashes import folder_hash, source_hash
from truemap.features.notes.notebook import notebook_of
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind, holds_tests, is_readme
from truemap_graph.documents.summary import Summary
from truemap_graph.packets.summaries import Contents, summarize
from truemap_graph.refs import Ref, parent_folder
from truemap_graph.reports.wording import count
from truemap_graph.store.cache.edge_counts import count_border_edges
from truemap_graph.store.cache.graph_index import FileRow, GraphIndex

_OUTPUT_EDGES = ("writes", "persists", "renders", "launches")
_FRONT_PAGE = re.compile(
    r"(?i)readme(\.\w+)?|__init__\.py|(mod|lib|main)\.rs|doc\.go|index\.[jt]sx?|package-info\.java"
)
_GO_PACKAGE_COMMENT = ("Package ", "Command ", "Binary ", "Program ")


def summary_of(snapshot: Snapshot, path: str) -> Summary:
    """Summarise a file or folder. A folder's path ends with `/`, and the root's is empty."""
    ref, index, notebook = Ref(path), snapshot.index, notebook_of(snapshot)
    own = contents_of(snapshot, path)
    links, uses = index.memo(("links", path), lambda: _links(index, path))
    used = sorted((name for name in uses if name and "." not in name), key=lambda n: (-uses[n], n))
    names = [*used, *own.public_names]
    if not ref.is_folder:
        names = sorted(own.public_names, key=lambda name: -uses.get(name, 0))
    on_it = [note for note in notebook.governing(ref) if not note.inherited_from]
    return summarize(
        own._replace(
            public_names=names,
            inputs=links.inputs,
            outputs=links.outputs,
            tests=links.tests,
            blast_radius=links.blast_radius,
        ),
        [*on_it, *notebook.within(ref)],
    )


def contents_of(snapshot: Snapshot, path: str) -> Contents:
    """The part of a summary that depends on nothing outside the file or folder."""
    return (_folder if Ref(path).is_folder else _file)(snapshot, path)


def folder_purpose(snapshot: Snapshot, folder: str) -> str:
    """What a folder is for, from the settings, a manifest, its doc comment or a README."""
    return domain_of(snapshot, folder).purpose or next(filter(None, _docs_of(snapshot, folder)), "")


def _docs_of(snapshot: Snapshot, folder: str) -> Iterator[str]:
    """What may describe a folder, best first."""
    files = snapshot.files
    pages = [folder + name for name in _front_pages(files, folder)]
    readmes = [path for path in pages if is_readme(path[len(folder) :])]
    if files.exists(rust_module := f"{folder[:-1]}.rs"):
        pages.append(rust_module)
    yield from (outline_of(snapshot, path).doc for path in pages if path not in readmes)
    # Any file of a Go package may hold its comment, and others may start with one about the file.
    go_files = [path for path in files.children(folder) if path.endswith(".go")]
    own_name = f"{folder}{posixpath.basename(folder[:-1])}.go"
    for path in sorted(go_files, key=lambda each: (each.endswith("_test.go"), each != own_name)):
        doc = outline_of(snapshot, path).doc
        if doc.startswith(_GO_PACKAGE_COMMENT) or path == f"{folder}main.go":
            yield doc
    yield from (outline_of(snapshot, path).doc for path in readmes)


def _front_pages(files: FileSet, folder: str) -> list[str]:
    names = (child[len(folder) :] for child in files.children(folder))
    return list(filter(_FRONT_PAGE.fullmatch, names))


def _file(snapshot: Snapshot, path: str) -> Contents:
    outline = outline_of(snapshot, path)
    defined = (each for each in outline.definitions if each.kind != "impl")
    top_level = {each.name: each for each in defined if "." not in each.name}
    return Contents(
        path,
        source_hash(snapshot.files, Ref(path)),
        outline.doc,
        children=len(top_level),
        omits=count(len(outline.lines), "line"),
        understood=not outline.problem,
        public_names=[name for name, each in top_level.items() if each.public],
    )


def _folder(snapshot: Snapshot, folder: str) -> Contents:
    index = snapshot.index
    rows = index.memo(("rows", folder), lambda: {row.path: row for row in index.files(folder)})
    code = [row for row in rows.values() if row.language]
    children = snapshot.files.children(folder)
    # Where there is source, a licence or a manifest is not what the folder offers.
    offered = [child for child in children if file_kind(child) == "source"] or children
    names = [child[len(folder) :] for child in offered]
    pages = _front_pages(snapshot.files, folder)
    return Contents(
        folder,
        _hash(snapshot.files, folder, rows),
        folder_purpose(snapshot, folder),
        children=len(children),
        omits=count(len(rows), "file"),
        understood=sum(not (row.skipped or row.problem) for row in code) / len(code) if code else 1,
        public_names=[name for name in names if name[0] not in "._" and name not in pages],
    )


def _hash(files: FileSet, path: str, rows: Mapping[str, FileRow]) -> str:
    """What `source_hash` gives, without reading the files that the index holds."""
    if Ref(path).is_folder:
        return folder_hash({child: _hash(files, child, rows) for child in files.children(path)})
    is_saved = path in rows and path not in files.overlays
    return rows[path].hash if is_saved else source_hash(files, Ref(path))


def _links(index: GraphIndex, path: str) -> tuple[Contents, dict[str, int]]:
    """The part of a summary that comes from edges, and how many files use each name."""
    found = count_border_edges(index, path)
    inputs, outputs = Counter[str](), Counter[str]()

    def neighbour(other: str) -> str:
        """A file's neighbours are files, and a domain's are domains."""
        is_file = bool(posixpath.splitext(other)[1])
        return str(Ref(parent_folder(other))) if is_file and Ref(path).is_folder else other

    for kind, target, name, edges in found.targets:
        if kind == "reads" or kind in _OUTPUT_EDGES:
            (inputs if kind == "reads" else outputs)[str(Ref(target, name))] += edges
        else:
            inputs[neighbour(target)] += edges
    for user, edges in found.users.items():
        if file_kind(user) != "test":
            outputs[neighbour(user)] += edges
    tests = {user: edges for user, edges in found.users.items() if holds_tests(user)}
    links = Contents(path, "", inputs=inputs, outputs=outputs, tests=tests)
    return links._replace(blast_radius=len(found.users)), found.used_names
