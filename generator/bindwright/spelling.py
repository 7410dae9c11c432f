"""Spells types and names for generated C++.

Every name starts at the global scope, so neither a using-directive nor a name of ours can change its meaning.
Every type is spelled so that `*`, `&` or a variable's name can follow it.
"""

from functools import lru_cache

from bindwright.cpp_text import from_global_scope
from bindwright.model import Kind, Name, Type

_DECLARATORS = {Kind.POINTER: "*", Kind.REFERENCE: "&", Kind.RVALUE: "&&"}


@lru_cache(maxsize=1 << 16)
def spell(type: Type) -> str:
    plain = _unqualified(type)
    if type.kind is Kind.ARRAY:
        return plain  # its elements carry the qualifiers
    if type.volatile:
        plain = f"{plain} volatile"
    if not type.const:
        return plain
    return f"{plain} const" if type.kind in (Kind.POINTER, Kind.MEMBER_POINTER) else f"const {plain}"


def spell_name(name: Name) -> str:
    scope = "" if name.owner is None else _unqualified(name.owner)
    runtime_or_library = name.path if name.path.startswith("bwrt::") else f"::{name.path}"
    return scope + runtime_or_library + spell_arguments(name)


def spell_arguments(name: Name) -> str:
    if name.arguments is None:
        return ""
    return f"<{', '.join(spell(one) if isinstance(one, Type) else one for one in name.arguments)}>"


def _unqualified(type: Type) -> str:
    if type.declared:
        return _declared(type.declared, type.keyword)
    if type.kind in _DECLARATORS:
        return spell(type.target) + _DECLARATORS[type.kind]
    # These declarators wrap around a name, so an alias template makes one word of each.
    if type.kind is Kind.ARRAY:
        return f"bwrt::Same<{spell(type.target.with_const(type.const or type.target.const))}[{type.size or ''}]>"
    if type.kind is Kind.FUNCTION:
        result, *parameters = map(spell, type.parts)
        listed = ", ".join([*parameters, "..."] if type.variadic else parameters)
        return f"bwrt::Same<{result}({listed}){type.qualifiers}>"
    if type.name.isdigit():  # an argument of a template
        return type.name
    if type.kind in (Kind.MEMBER_POINTER, Kind.OTHER):
        return f"bwrt::Same<{from_global_scope(type.name)}>"
    return "decltype(nullptr)" if type.kind is Kind.NULLPTR else type.name


def _declared(name: Name, keyword: str) -> str:
    spelled = spell_name(name)
    if keyword == "decltype":
        return f"decltype({spelled})"
    if keyword:
        return f"bwrt::Same<{keyword} {spelled}>"
    # A macro of the same name would expand if a parenthesis came next.
    return f"bwrt::Same<{spelled}>" if name.is_macro else spelled
