"""When a plan binds too little to count as a success."""

from bindwright.errors import BindwrightError
from bindwright.plan.data.outcomes import Cause
from bindwright.plan.data.tables import Plan


def require_no_skips(planned: Plan) -> None:
    harmless = (Cause.RULE, Cause.DELETED, Cause.MACRO, Cause.ALIAS, Cause.NOT_NEEDED)
    skipped = [o for o in planned.outcomes.values() if o.skip and o.skip.cause not in harmless]
    if skipped:
        lines = [f"{o.declaration.header}:{o.declaration.line}: {o.declaration.id}: {o.skip}" for o in skipped[:20]]
        cause = "\n  ".join([f"--strict: {len(skipped)} declarations were skipped without a rule", *lines])
        raise BindwrightError(
            cause, "Bind each with a rule, or say `skip = true`. `bindwright explain` tells which rule."
        )


def require_something(plan: Plan) -> Plan:
    skips = [outcome.skip for outcome in plan.outcomes.values() if outcome.skip]
    if len(skips) < len(plan.outcomes):
        return plan
    if not skips:
        raise BindwrightError(
            "there is nothing to bind: the headers declare nothing", "Name the library's own headers, or widen `scope`."
        )
    first = min(skips, key=lambda skip: skip.cause in (Cause.MACRO, Cause.ALIAS))
    cure = f"To bind it: {first.hint}." if first.hint else ""
    raise BindwrightError(
        f"nothing could be bound. {len(skips)} declarations were skipped, the first because {first.reason}", cure
    )
