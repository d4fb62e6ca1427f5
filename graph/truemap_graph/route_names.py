"""How an HTTP route is named: `route:GET /items/{id}`, whichever way a framework spells it."""

import re

from truemap_graph.lazy_patterns import lazy_pattern

PREFIX = "route:"
ANY_METHOD = "ANY"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
UNKNOWN_PREFIX = "..."
"""Starts the path of a route that is mounted under a prefix that Truemap could not work out."""

PARAMETER = lazy_pattern(
    r"""
      \{ \*? (?P<braced>[\w-]*) (?: \.\.\. | : (?: [^{}] | \{[^{}]*\} )* )? \}  # {id} {id:int}
    | < (?: [^<>:/]+ : )? (?P<angled>\w+) >                                     # <int:id>
    | (?<![^/.-]) : (?P<colon>[A-Za-z_]\w*) (?: \( [^()]* \) )? [?*+]?          # :id
    | \[\[? (?: \.\.\. )? (?P<bracketed>[\w-]+) \]\]?                           # [id] [...slug]
    | \*\*? (?P<starred>\w*)                                                    # *rest
    """,
    re.VERBOSE,
)


def route_name(method: str, path: str) -> str:
    """A route's ref, with each parameter written as `{name}`."""
    plain = PARAMETER.sub(lambda found: f"{{{found[found.lastgroup or 0] or 'path'}}}", path)
    return f"{PREFIX}{method} {plain}"


def split_route(ref: str) -> tuple[str, str]:
    """The method, in capitals, and the path of a route's ref. The method is empty if left out."""
    method, path = re.findall(r"(?s)\s*(?:([A-Za-z]+)\s+)?(.*)", ref.removeprefix(PREFIX))[0]
    return method.upper(), path.strip()


def has_unknown_prefix(ref: str) -> bool:
    return split_route(ref)[1].startswith(UNKNOWN_PREFIX)


def route_key(ref: str) -> tuple[str, str]:
    """What all the refs of one route share. Parameters' names and outer slashes do not count."""
    method, path = split_route(ref)
    return method, PARAMETER.sub("{}", path).strip("/")
