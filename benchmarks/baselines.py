"""Renders plain pybind11 or nanobind `.def()` code for what bindwright bound, from its own model.

It leaves out what would need hand work, so the peers always get the smaller job.
"""

from bindwright.model import Function, Kind, Variable
from bindwright.plan.data.rows import OperationRow
from bindwright.vocabulary import Operation, TableKind, TypeFlag, Verb

_HEADS = {
    "pybind11": """#include <pybind11/pybind11.h>
namespace lib = pybind11;
#define FIELD def_readwrite
#define BORROW lib::return_value_policy::reference_internal
PYBIND11_MODULE(NAME, m) {""",
    "nanobind": """#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
namespace lib = nanobind;
#define FIELD def_rw
#define BORROW lib::rv_policy::reference_internal
NB_MODULE(NAME, m) {""",
}


def _is_simple(type, known):
    if type.kind in (Kind.POINTER, Kind.REFERENCE):
        return type.target.name in known or (type.target.const and type.target.name in ("char", "std::string"))
    return (
        type.is_number
        or type.kind is Kind.VOID
        or type.name in known
        or type.name in ("std::string", "std::string_view")
    )


def _definition(declaration, known):
    if isinstance(declaration, Variable):
        is_simple = (
            declaration.field
            and not declaration.bit_width
            and not declaration.type.const
            and declaration.type.is_number
        )
        return f'FIELD("{declaration.name}", &{declaration.qualified})' if is_simple else None
    if (
        not isinstance(declaration, Function)
        or declaration.template
        or declaration.name.startswith("operator")
        or declaration.friend
    ):
        return None
    types = [parameter.type for parameter in declaration.parameters]
    if not all(_is_simple(type, known) for type in (declaration.result, *types)):
        return None
    listed = ", ".join(type.spelling for type in types)
    names = "".join(f', lib::arg("a{at}")' for at in range(len(types)))
    if declaration.role == "constructor":
        return f"def(lib::init<{listed}>(){names})"
    is_member = declaration.role == "method" and not declaration.static
    parameters = [f"{'const ' * declaration.const}{declaration.scope}& self"] * is_member
    parameters += [f"{type.spelling} a{at}" for at, type in enumerate(types)]
    callee = f"self.{declaration.name}" if is_member else declaration.qualified
    call = f"{callee}({', '.join(f'a{at}' for at in range(len(types)))})"
    policy = ", BORROW" * (declaration.result.kind in (Kind.POINTER, Kind.REFERENCE))
    closure = f"[]({', '.join(parameters)}) -> decltype(auto) {{ return {call}; }}"
    return f'def{"_static" * declaration.static}("{declaration.name}", {closure}{names}{policy})'


def render(tool, name, plan, umbrella):
    """Return the source, and how many classes and functions it binds."""

    def can(table, operation):
        return any(isinstance(row, OperationRow) and row.operation is operation for row in table.rows)

    classes = [t for t in plan.tables if t.kind is TableKind.CLASS and t.is_named and TypeFlag.EXCEPTION not in t.flags]
    with_members = {outcome.declaration.scope for outcome in plan.outcomes.values()}
    classes = [table for table in classes if table.type.name in with_members]
    if any(can(table, Operation.ARRAY) for table in classes):
        # Of a protobuf preset, the peers get only the messages.
        classes = [table for table in classes if can(table, Operation.ARRAY)]
    enums = [
        table
        for table in plan.tables
        if table.kind is TableKind.ENUM and not table.type.name.startswith(("google::", "absl::"))
    ]
    known = {table.type.name for table in classes + enums}
    abstract = {table.type.name for table in classes if not any(row.verb is Verb.INIT for row in table.call_rows)}
    members, seen = {}, set()
    for outcome in plan.outcomes.values():
        declaration = outcome.declaration
        is_unmakeable = getattr(declaration, "role", "") == "constructor" and declaration.scope in abstract
        is_static = getattr(declaration, "static", False)
        # One name cannot be both static and not.
        clashes = (declaration.qualified, not is_static) in seen
        is_adapter = declaration.scope not in known
        if not (outcome.skip or is_unmakeable or clashes or is_adapter) and (line := _definition(declaration, known)):
            seen.add((declaration.qualified, is_static))
            members.setdefault(declaration.scope, []).append(line)
    lines = [umbrella, _HEADS[tool].replace("NAME", name)]
    lines += [f'lib::enum_<{table.type.name}>(m, "{table.key.replace(".", "_")}");' for table in enums]
    for table in classes:
        chain = "".join(f"\n  .{line}" for line in members.get(table.type.name, ()))
        holder = f", std::unique_ptr<{table.type.name}, lib::nodelete>" * (
            tool == "pybind11" and not can(table, Operation.DESTROY)
        )
        lines.append(f'lib::class_<{table.type.name}{holder}>(m, "{table.key.replace(".", "_")}"){chain};')
    return "\n".join([*lines, "}"]), len(classes), sum(len(members.get(table.type.name, ())) for table in classes)
