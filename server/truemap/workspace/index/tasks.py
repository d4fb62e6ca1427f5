"""The two phases of indexing, analysis and resolution, as batches for worker processes."""

import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import filterfalse
from operator import itemgetter
from typing import Any, NamedTuple

from truemap.workspace.files.contents import LONG_VALUE, Analysis, Content, Contents
from truemap.workspace.files.disk import Disk
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.withholding import refuse_withheld
from truemap.workspace.index.dependencies import RecordingRepository
from truemap.workspace.workers import cores
from truemap_analyzers.dataflow import linking
from truemap_analyzers.language import Language
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_analyzers.layout.foreign_code import (
    is_minified,
    keeps_to_foreign_code,
    may_be_minified,
    may_be_shallow,
)
from truemap_analyzers.manifests import is_manifest, manifest_problem
from truemap_analyzers.manifests.dependencies import declared_dependencies
from truemap_analyzers.parsing.source import as_text
from truemap_analyzers.registry import language_of, may_be_script
from truemap_analyzers.routes.edges import route_edges
from truemap_analyzers.routes.linking import LinkedRouting, link_routing
from truemap_graph.errors import UnreadableError
from truemap_graph.facts import (
    MINIFIED,
    NESTED_FUNCTION,
    PACKAGE_IMPORT,
    FileFacts,
    Link,
    Resolution,
)
from truemap_graph.ids import digest_parts
from truemap_graph.refs import parent_folder
from truemap_graph.search.terms import FileTerms, file_terms
from truemap_graph.search.tokenizer import forget_words
from truemap_graph.store.cache.content_cache import compress
from truemap_graph.store.cache.graph_index import EdgeRow, FileRow, GraphIndex
from truemap_graph.store.cache.graph_writer import GraphWriter, ResolvedFile
from truemap_graph.store.cache.shallow_files import DEFERRED_KINDS

_LINKING_BYTES = 560_000_000
"""What all workers together may remember while linking."""
_BYTES_PER_ANSWER = 500
_BYTES_PER_PACKED_BYTE = 6
"""How much larger an interface is in memory than in the cache."""
_LARGE_REPOSITORY = 10_000
"""With this many files, disk and memory matter more than the few percent that compressing and
collecting garbage take."""
_SHORT_VALUE = 500


class IndexedHashes(dict[str, str]):
    """The content hash under which each file is indexed, read when it is first asked for."""

    def __init__(self, index: GraphIndex, on_unread: Callable[[str], None] | None = None) -> None:
        """`on_unread` is called with each path that is asked for and not indexed."""
        self._index, self._on_unread = index, on_unread

    def __missing__(self, path: str) -> str:
        if not (indexed := self._index.hash(path)) and self._on_unread:
            self._on_unread(path)
        return self.setdefault(path, indexed)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle all the hashes, since a worker process cannot read an uncommitted update."""
        return defaultdict, (str, self._index.hashes())


class Job(NamedTuple):
    """What every batch of one update needs."""

    disk: Disk
    contents: Contents
    rebuild: bool
    """Whether to analyse again what the content cache already holds."""
    hashes: Mapping[str, str] = {}
    """While linking, the content hash under which each file was just indexed."""
    links_everything: bool = False
    """Whether to resolve the calls and uses of generated and vendored files too."""

    @property
    def shortest_compressed(self) -> int:
        """The length from which values in the content cache and the index are compressed."""
        return _SHORT_VALUE if self.is_large else LONG_VALUE

    @property
    def is_large(self) -> bool:
        return len(self.disk.listing.stamps) >= _LARGE_REPOSITORY

    @staticmethod
    def is_resolvable(path: str) -> bool:
        language = language_of(path)
        has_edges = is_manifest(path) or path.lower().endswith(linking.SUFFIXES)
        return has_edges or may_be_script(path) or bool(language and language.resolver)


class Extracted(NamedTuple):
    row: FileRow
    definitions: Sequence[tuple[Any, ...]] = ()
    """Plain tuples, which pass between processes several times faster than a `Definition`."""
    terms: FileTerms | None = None


def extract_files(
    job: Job, batch: Sequence[tuple[str, str]], _scratch: dict[str, Any]
) -> list[tuple[str, Extracted | None]]:
    """Analyse each path whose content no longer has the hash given with it."""
    # Each step goes over the whole batch, so that its tables stay in the processor's cache.
    files = FileSet(job.disk, job.contents, {})
    read = {path: _read(files, path, known) for path, known in batch}
    changed = {path: found for path, found in read.items() if isinstance(found, Content)}
    analyses = {path: _analysis(job, path, content) for path, content in changed.items()}
    job.contents.flush(job.shortest_compressed)
    return [
        (path, _extracted(job, path, found, analyses[path]))
        if isinstance(found, Content)
        else (path, found)
        for path, found in read.items()
    ]


def resolve_files(job: Job, batch: Sequence[str], scratch: dict[str, Any]) -> list[ResolvedFile]:
    """`scratch` keeps what resolvers worked out, and is emptied whenever that grows too large."""
    resolved, most_bytes = [], _LINKING_BYTES // max(cores(), 2)
    for path in batch:
        if scratch and _remembered_bytes(job, scratch["repository"]) > most_bytes:
            scratch.clear()
            job.contents.forget_interfaces()
            # Resolvers and their memos refer to each other, and workers collect only new objects.
            gc.collect()
        if not scratch:
            forget_words()
            files = _IndexedFileSet(job)
            scratch.update(files=files, repository=RecordingRepository(files))
        resolved.append(_resolve(job, path, scratch["files"], scratch["repository"]))
    if job.is_large:
        gc.collect(0)
    return resolved


def relink_routes(writer: GraphWriter) -> None:
    """Derive all route edges again, if any file's part in them changed. A route depends on the
    files that mount it, which no resolver can ask for."""
    if writer.are_routes_outdated:
        routing = {path: LinkedRouting.unpacked(each) for path, each in writer.routing().items()}
        writer.set_route_edges(map(EdgeRow._make, route_edges(routing)))


def crashed_extraction(task: tuple[str, str]) -> tuple[str, Extracted | None]:
    return task[0], _skipped(task[0], "it crashed the parser")


def crashed_resolution(path: str) -> ResolvedFile:
    return ResolvedFile(path, (), 0, 0, b"")


def skipped_hash(reason: str) -> str:
    """The source hash of a file whose content is not read."""
    return digest_parts("skipped", reason)


def hash_in_index(disk: Disk, path: str) -> str:
    try:
        refuse_withheld(disk, path)
        return disk.hash(path)
    except UnreadableError as error:
        return skipped_hash(str(error))


def _remembered_bytes(job: Job, repository: RecordingRepository) -> int:
    interfaces = job.contents.interface_bytes * _BYTES_PER_PACKED_BYTE
    return interfaces + repository.remembered * _BYTES_PER_ANSWER


def _read(files: FileSet, path: str, known_hash: str) -> Content | Extracted | None:
    try:
        refuse_withheld(files.disk, path)
        content = files.unmasked.content(path)
    except UnreadableError as error:
        return None if known_hash == skipped_hash(str(error)) else _skipped(path, str(error))
    try:
        return None if content.hash == known_hash else files.masked(path, content)
    except UnreadableError as error:
        return Extracted(_skipped(path, str(error)).row._replace(hash=content.hash))


def _analysis(job: Job, path: str, content: Content) -> Analysis:
    if is_minified(path, content.source):
        # Its interface is worked out only if a file imports it, so any edit may have changed that.
        return Analysis(interface_hash=content.hash, problem=MINIFIED)
    analysis = job.contents.analysis(language_of(path, content.source), content, anew=job.rebuild)
    gc.collect(0)
    problem = is_manifest(path) and manifest_problem(path, as_text(content.source))
    return analysis._replace(problem=problem) if problem else analysis


def _extracted(job: Job, path: str, content: Content, analysis: Analysis) -> Extracted:
    language = language_of(path, content.source)
    suffix = language.suffixes[0] if language and may_be_script(path) else ""
    row = FileRow(
        path,
        content.hash,
        language.name if language else "",
        file_kind(path + suffix),
        lines=content.source.rstrip(b"\n").count(b"\n") + 1,
        doc=analysis.doc,
        problem=analysis.problem,
        interface_hash=analysis.interface_hash,
        masked_lines=len({line for line, _ in content.secrets}),
    )
    terms = file_terms(path, content.source, analysis.definitions)
    passages = compress(terms.packed_passages, job.shortest_compressed)
    definitions = list(map(tuple, analysis.definitions))
    return Extracted(row, definitions, terms._replace(packed_passages=passages))


def _skipped(path: str, reason: str) -> Extracted:
    language = language_of(path)
    name = language.name if language else ""
    return Extracted(FileRow(path, skipped_hash(reason), name, file_kind(path), skipped=reason))


def _resolve(job: Job, path: str, files: FileSet, repository: RecordingRepository) -> ResolvedFile:
    with suppress(UnreadableError):
        is_suspect = may_be_minified(path, job.disk.size(path))
        if is_suspect and is_minified(path, files.content(path).source):
            return ResolvedFile(path, (), 0, 0, b"")
    declared = [
        ("", "depends", folder, "", "manifest", 1)
        for folder in declared_dependencies(path, repository)
    ]
    language = files.language(path)
    facts = job.contents.stored_facts(language, job.hashes[path]) or files.facts(path)
    declared += _flows(path, facts, repository)
    declared += (
        (each.name.rpartition(".")[0], "uses", path, each.name, "scope", each.line)
        for each in facts.definitions
        if each.kind == NESTED_FUNCTION
    )
    if language is None or not language.resolver:
        return ResolvedFile(path, declared, 0, 0, repository.take_questions())
    shallow = None if job.links_everything else _shallow_links(language, path, facts, repository)
    links, unresolved = shallow or _links(language, path, facts, repository)
    # Going backwards leaves the first of each.
    first_seen = {
        (owner, kind, target, name): (owner, kind, target, name, how, line)
        for (kind, owner, line, _, _, _), target, name, how in reversed(_by_package(links))
    }
    for target, name in set(map(itemgetter(2, 3), first_seen)):
        repository.depend_on(target, name)
    edges = list(reversed(first_seen.values()))
    if gone := set(filterfalse(files.exists, set(map(itemgetter(2), edges)))):
        edges = [edge for edge in edges if edge[2] not in gone]
    missed = Counter(map(itemgetter(0), unresolved))
    method_sets = language.method_sets(path, facts, repository)
    routing = link_routing(path, facts, repository)
    questions = repository.take_questions()
    edges = declared + edges
    if shallow:
        edges = [edge for edge in edges if edge[1] not in DEFERRED_KINDS]
    counts = missed["imports"], missed["calls"]
    return ResolvedFile(path, edges, *counts, questions, method_sets, routing, bool(shallow))


def _links(
    language: Language, path: str, facts: FileFacts, repository: RecordingRepository
) -> Resolution:
    try:
        return language.resolve(path, facts, repository)
    except RecursionError:
        return Resolution(unresolved=facts.references)


def _shallow_links(
    language: Language, path: str, facts: FileFacts, repository: RecordingRepository
) -> Resolution | None:
    """The links of a generated or vendored file without its calls and uses. None for any other
    file, and for one that imports the repository's own code: those are linked in full."""
    if not may_be_shallow(path, facts.generated, repository):
        return None
    references = tuple(each for each in facts.references if each.kind not in DEFERRED_KINDS)
    found = _links(language, path, facts._replace(references=references), repository)
    used_paths = dict.fromkeys(link.path for link in found.links)
    return found if keeps_to_foreign_code(used_paths, repository) else None


def _by_package(links: Sequence[Link]) -> list[Link]:
    return [
        link._replace(path=link.path if link.name else parent_folder(link.path), how="import")
        if link.how == PACKAGE_IMPORT
        else link
        for link in links
    ]


def _flows(
    path: str, facts: FileFacts, repository: RecordingRepository
) -> list[tuple[str, str, str, str, str, int]]:
    found = linking.link_flows(path, facts, repository)
    first_seen: dict[tuple[str, str, str, str], tuple[str, int]] = {}
    for owner, target, flow in (*found, *linking.keys_read(found)):
        first_seen.setdefault((owner, flow.edge, *target), (flow.how, flow.line))
        if target.name:
            repository.depend_on(*target)
    return [(*edge, *seen) for edge, seen in first_seen.items()]


class _IndexedFileSet(FileSet):
    """The files with the content that was indexed, even if they have been edited since."""

    def __init__(self, job: Job) -> None:
        super().__init__(job.disk, job.contents, {})
        self._hashes = job.hashes

    def hash(self, path: str) -> str:
        return self._hashes[path] or super().hash(path)
