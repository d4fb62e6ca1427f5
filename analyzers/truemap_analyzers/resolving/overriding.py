"""Each language's rules on which method overrides which, judged from the two definitions.

The caller has already established that the methods have one name, and that their types are related.
"""

import re
from collections.abc import Sequence

from truemap_graph.facts import CONSTRUCTORS, Definition

MEMBER_KINDS = ("method", "function", "property", "field", "variable")
"""What may be overridden: methods, and properties that stand for a getter or hold a function."""
MIXIN_KINDS = ("module", "trait")
"""Ruby's modules and PHP's traits, whose methods come before those of a base class."""

_WITH_OVERLOADS = ("java", "kotlin", "csharp", "c", "cpp")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>")
_ANNOTATION = re.compile(r"@[\w.]+(?:\([^()]*\))?")


def can_be_overridden(language: str, member: Definition) -> bool:
    """Whether a call to a member may run another definition than the one that it names."""
    owner, _, name = member.name.rpartition(".")
    if not owner or member.kind not in MEMBER_KINDS or name in CONSTRUCTORS:
        return False
    if member.kind in ("field", "variable"):
        is_function = "=>" in member.signature and language != "csharp"
        return language == "kotlin" or (member.kind == "field" and is_function)
    if language == "python":
        return not name.startswith("__") or name.endswith("__")
    if language in _WITH_OVERLOADS:
        modifiers = _modifiers(member)
        is_constructor = name.lstrip("~") == owner.rpartition(".")[2]
        return not is_constructor and not modifiers & {"static", "private"}
    return not name.startswith("#") and (language != "php" or "private" not in _modifiers(member))


def overrides(
    language: str, own: Sequence[Definition], declared: Sequence[Definition], in_interface: bool
) -> bool:
    """Whether any overload of a method overrides any overload of a base type's method."""
    return any(
        _overrides(language, one, other, in_interface)
        for one in own
        for other in declared
        if can_be_overridden(language, one) and can_be_overridden(language, other)
    )


def is_virtual(member: Definition) -> bool:
    """Whether a C++ method says that it is virtual. It also is if it overrides one that does."""
    return bool(re.search(r"\b(?:virtual|override|final)\b", member.signature))


def accepts_calls_of(own: Definition, declared: Definition) -> bool:
    """Whether a Python method can take the arguments of a protocol's method, by their number."""
    parameters, wanted = _parameters(own), _parameters(declared)
    if parameters is None or wanted is None:
        return True
    if any(each.startswith("*") for each in (*parameters, *wanted)):
        return True
    is_async = own.signature.startswith("async ")
    needed = sum("=" not in each for each in parameters)
    # A plain function may return an awaitable, but a coroutine is no plain result.
    may_await = declared.signature.startswith("async ") or "Async" in declared.signature
    may_await = may_await or "Awaitable" in declared.signature or "Coroutine" in declared.signature
    return needed <= len(wanted) <= len(parameters) and (may_await or not is_async)


def _overrides(language: str, own: Definition, declared: Definition, in_interface: bool) -> bool:
    if language not in _WITH_OVERLOADS:
        return _is_static(own) == _is_static(declared)
    needs_keyword = language == "kotlin" or (language == "csharp" and not in_interface)
    if needs_keyword and "override" not in _modifiers(own):
        return False
    parameters, wanted = _parameters(own), _parameters(declared)
    return parameters is None or wanted is None or len(parameters) == len(wanted)


def _is_static(member: Definition) -> bool:
    return "static" in _modifiers(member) or member.signature.startswith("def self.")


def _modifiers(member: Definition) -> set[str]:
    return set(_ANNOTATION.sub("", member.signature).partition("(")[0].split())


def _parameters(member: Definition) -> list[str] | None:
    """The text of each parameter, less what is in brackets. None if the signature does not tell."""
    name = re.escape(member.name.rpartition(".")[2])
    opening = re.search(rf"\b{name}\s*(?:<[^()]*>|\[[^()]*\])?\(", member.signature)
    text = re.sub(r"[-=]>", "", member.signature[opening.end() :]) if opening else ""
    while (shorter := _BRACKETED.sub("", text)) != text:
        text = shorter
    listed, closing, _ = text.partition(")")
    parameters = (each.strip() for each in listed.split(","))
    return [each for each in parameters if each not in ("", "void", "/", "*")] if closing else None
