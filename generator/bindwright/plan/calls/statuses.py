"""Status types, which raise instead of being returned."""

from bindwright.model import Type
from bindwright.plan.context import Context
from bindwright.preset.schema import Status
from bindwright.spelling import cpp_string


def check(context: Context, status: Status, variable: str) -> str:
    context.status_errors.add(status.exception)
    code = f"static_cast<long long>({status.code})"
    failure = f"bwrt::fail_status({cpp_string(status.exception)}, {code}, {status.message});"
    return f"if (auto&& status = {variable}; !({status.ok})) {failure}"


def value(status: Status, variable: str) -> str:
    return f"[](auto&& status) -> decltype(auto) {{ return bwrt::move({status.value}); }}({variable})"


def as_parameter(context: Context, type: Type, status: Status, variable: str) -> tuple[list[str], list[str]]:
    """Return the statements before and after a call that reports through a pointer to a status."""
    if not status.create:
        return [f"{type.name} {variable}_status{{}}; auto* {variable} = &{variable}_status;"], [
            check(context, status, f"*{variable}")
        ]
    before = [f"auto* {variable} = {status.create};"]
    if status.destroy:
        before.append(f"auto {variable}_owner = bwrt::finally([status = {variable}] {{ {status.destroy}; }});")
    return before, [check(context, status, variable)]
