"""Reads a workspace's prose pages, remembering each by its content."""

from functools import lru_cache

from truemap.workspace.files.contents import Content, Contents
from truemap.workspace.files.file_set import FileSet
from truemap_analyzers.prose.mentions import Mention, Page, Passage, read_page
from truemap_analyzers.prose.page_kinds import is_rst, page_kind
from truemap_graph.errors import UnreadableError


def page_kinds(files: FileSet) -> dict[str, str]:
    """Every page, with its `page_kind`."""
    kinds = ((path, page_kind(path, files)) for path in files.listing.stamps)
    return files.listing.memo("pages", lambda: {path: kind for path, kind in kinds if kind})


def page_at(path: str, files: FileSet, contents: Contents) -> Page:
    """Read a page. The result is empty if the file is sealed or cannot be read."""
    try:
        return _page(contents, files.content(path), is_rst(path, files))
    except UnreadableError:
        return Page((), ())


@lru_cache(maxsize=64)
def _page(contents: Contents, content: Content, rst: bool) -> Page:
    passages, mentions = contents.derived(
        f"{content.hash}:page:{rst}", lambda: read_page(content.source, rst), keep=content.saved
    )
    return Page(tuple(map(Passage._make, passages)), tuple(map(Mention._make, mentions)))
