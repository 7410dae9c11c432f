"""Reads what a template's instances can be made from."""

import re
from collections.abc import Sequence
from functools import lru_cache

from clang.cindex import Cursor, CursorKind

from bindwright.cpp_text import split_arguments
from bindwright.model import Parameter, Template, TemplateParameter
from bindwright.parse import libclang
from bindwright.parse.files import Header
from bindwright.parse.libclang import lib
from bindwright.parse.types import TEMPLATE_PARAMETERS

_TYPE_PARAMETER = CursorKind.TEMPLATE_TYPE_PARAMETER.value
_METHODS = libclang.kinds("CXX_METHOD", "CONSTRUCTOR", "FUNCTION_TEMPLATE")
_PLACEHOLDER = re.compile(r"type-parameter-(\d+)-(\d+)")
# `template <> int rank<short>(short)` and `extern template int twice(int)`, as far as the end of their parameters.
_DECLARED_INSTANCE = re.compile(
    r"\btemplate\s*(?:<\s*>|(?=[^\s<]))[^;{}()]*?\b(\w+)\s*(?:<([^;{}()]*)>)?\s*\(([^;{}()]*)\)"
)
_DECORATION = re.compile(r"\bconst\b|[&*]|=.*")


def read_template(cursor: Cursor, parameters: Sequence[Parameter], header: Header) -> Template:
    written = [child for child in libclang.children(cursor) if libclang.kind(child) in TEMPLATE_PARAMETERS]
    depth = _depth(cursor)
    own = [_parameter(child, depth, index) for index, child in enumerate(written)]
    # Each `auto` parameter adds one that is not written.
    mentioned = {found for parameter in parameters for found in _PLACEHOLDER.findall(parameter.type.name)}
    invented = sorted(int(index) for at, index in mentioned if int(at) == depth and int(index) >= len(written))
    for index in invented:
        placeholder = f"type-parameter-{depth}-{index}"
        is_pack = any(placeholder in one.type.name and one.type.name.endswith("...") for one in parameters)
        own.append(TemplateParameter("", placeholder, is_pack=is_pack))
    has_defaults = bool(own) and own[0].has_default and all(one.has_default or one.is_pack for one in own)
    declared = _declared_instances(header).get(libclang.name(cursor), ())
    return Template(has_defaults, tuple(own), declared, _is_in_unnamed_namespace(cursor))


def _is_in_unnamed_namespace(cursor: Cursor) -> bool:
    parent = lib.clang_getCursorSemanticParent(cursor)
    if libclang.is_null(parent) or libclang.kind(parent) == CursorKind.TRANSLATION_UNIT.value:
        return False
    is_unnamed = libclang.kind(parent) == CursorKind.NAMESPACE.value and not libclang.name(parent)
    return is_unnamed or _is_in_unnamed_namespace(parent)


def read_class_template(cursor: Cursor) -> Template:
    children = libclang.children(cursor)
    written = (child for child in children if libclang.kind(child) in TEMPLATE_PARAMETERS)
    own = tuple(_parameter(child, _depth(cursor), index) for index, child in enumerate(written))
    methods = sum(libclang.kind(child) in _METHODS and libclang.access(child) == "public" for child in children)
    return Template(bool(own) and all(one.has_default for one in own), own, method_count=methods)


def _depth(cursor: Cursor) -> int:
    """Return how many class templates are around it."""
    parent = lib.clang_getCursorLexicalParent(cursor)
    if libclang.is_null(parent) or libclang.kind(parent) == CursorKind.TRANSLATION_UNIT.value:
        return 0
    templates = libclang.kinds("CLASS_TEMPLATE", "CLASS_TEMPLATE_PARTIAL_SPECIALIZATION")
    return (libclang.kind(parent) in templates) + _depth(parent)


def _parameter(cursor: Cursor, depth: int, index: int) -> TemplateParameter:
    declared, equals, _ = libclang.printed(cursor).partition(" = ")
    is_type = libclang.kind(cursor) == _TYPE_PARAMETER
    placeholder = f"{'type' if is_type else 'value'}-parameter-{depth}-{index}"
    is_pack = re.search(r"\.\.\.\s*\w*$", declared) is not None
    return TemplateParameter(libclang.name(cursor), placeholder, is_type, bool(equals), is_pack)


@lru_cache(maxsize=64)
def _declared_instances(header: Header) -> dict[str, tuple[tuple[str, ...], ...]]:
    """Libclang does not show an explicit instantiation of a function, so these are found in the text."""
    found: dict[str, tuple[tuple[str, ...], ...]] = {}
    for name, arguments, parameters in _DECLARED_INSTANCE.findall("\n".join(header.lines)):
        instances = [tuple(split_arguments(arguments))] if arguments.strip() else _deduced_from(parameters)
        found[name] = (*found.get(name, ()), *instances)
    return found


def _deduced_from(parameters: str) -> list[tuple[str, ...]]:
    """Any parameter's type may be the argument. Its last word may be its name, so it is tried without that too."""
    types = [_DECORATION.sub(" ", one).strip() for one in split_arguments(parameters)]
    return [(type,) for whole in types for type in (whole, whole.rpartition(" ")[0].strip()) if type]
