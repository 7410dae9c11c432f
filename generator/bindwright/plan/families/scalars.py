"""Numbers, characters and enums."""

from bindwright.model import BYTE, Kind, Type
from bindwright.plan.context import Context
from bindwright.plan.families.common import unsupported
from bindwright.plan.values import Travel, Value

_NOTHING = ("std::monostate", "std::nullopt_t")


def number(type: Type) -> Value:
    if type.kind is Kind.BOOL:
        key, python, member, rank = "bool", "bool", "i", 10
    elif type.kind is Kind.CHAR:
        key, python, member, rank = "char" if type.size == 1 else f"char{8 * type.size}", "str", "i", 45
    elif type.kind is Kind.FLOAT:
        key, python, member, rank = f"f{8 * min(type.size, 8)}", "float", "d", {8: 30, 4: 32}.get(type.size, 31)
    else:
        key, python, member, rank = (
            f"{'i' if type.signed else 'u'}{8 * type.size}",
            "int",
            "i" if type.signed else "u",
            20,
        )
    return Value(
        key=key,
        cpp=type.name,
        family="number",
        travel=Travel.NUMBER,
        accepts=python,
        gives=python,
        member=member,
        rank=rank,
    )


def is_buffer_element(type: Type) -> bool:
    """Say whether the runtime can read an array of these in place."""
    return (type.is_number and type.size <= 8) or type.kind is Kind.VOID or type.name == "std::byte"


def buffer_key(type: Type) -> str:
    return "u8" if type.name == "std::byte" else f"u{8 * type.size}" if type.kind is Kind.CHAR else number(type).key


def enumeration(context: Context, type: Type) -> Value:
    if type.name == "std::byte":
        return Value(
            key="u8",
            cpp=type.name,
            family="enum",
            travel=Travel.NUMBER,
            accepts="int",
            gives="int",
            rank=number(BYTE).rank,
        )
    key = context.imported.get(type.name) or context.keys.get(type.name)
    if key is None:
        raise unsupported(type)
    is_open = type.name in context.enums and not context.enums[type.name].scoped
    return Value(
        key=key,
        cpp=type.name,
        family="enum",
        travel=Travel.NUMBER,
        accepts=f"@{key} | int" if is_open else f"@{key}",
        gives=f"@{key}",
        rank=25,
        has_table=True,
    )


def nothing(type: Type) -> Value | None:
    if type.kind is not Kind.NULLPTR and type.name not in _NOTHING:
        return None
    cpp = "decltype(nullptr)" if type.kind is Kind.NULLPTR else type.name
    return Value(key="nothing", cpp=cpp, family="nothing", travel=Travel.NUMBER, accepts="None", gives="None", rank=5)
