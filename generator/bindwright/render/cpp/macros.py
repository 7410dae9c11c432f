"""Finds the macros in templates/cpp/, and gives them their filters."""

from collections.abc import Callable
from functools import cache

import jinja2

from bindwright.cpp_text import cpp_string
from bindwright.model import VOID
from bindwright.plan.data.call_code import Invocation
from bindwright.render.cpp import expressions, specs
from bindwright.render.jinja import new_environment
from bindwright.spelling import spell, spell_name
from bindwright.vocabulary import Held, word

Macro = Callable[..., str]


@cache
def _environment() -> jinja2.Environment:
    jinja = new_environment()
    jinja.filters |= {
        "cpp": spell,
        "cpp_name": spell_name,
        "cpp_string": cpp_string,
        "word": word,
        "callback_spec": specs.callback_spec,
        "expression": expressions.expression,
        "forwarded": expressions.forwarded,
        "forwarding": expressions.forwarding,
        "member_variable": expressions.member_variable,
        "without_overflow": expressions.without_overflow,
        "parameter_list": expressions.parameter_list,
        "qualifiers": expressions.qualifiers,
        "statement": expressions.statement,
    }
    jinja.globals |= {
        "give": expressions.give,
        "name_self": expressions.name_self,
        "new_expression": expressions.new_expression,
        "place": expressions.place,
        "show": expressions.show,
        "slot_at": expressions.slot_at,
        "take": expressions.take,
        "unexpanded": expressions.unexpanded,
        "Held": Held,
        "HIDDEN_FRIEND": Invocation.HIDDEN_FRIEND,
        "VOID": VOID,
    }
    return jinja


@cache
def find_macro(template: str, name: str) -> Macro | None:
    return getattr(_environment().get_template(f"cpp/{template}.j2").module, name, None)


def macro(template: str, name: str) -> Macro:
    found = find_macro(template, name)
    assert found is not None, f"templates/cpp/{template}.j2 has no macro {name}"
    return found
