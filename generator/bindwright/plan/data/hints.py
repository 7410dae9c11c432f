"""What to do about a skipped declaration. A test follows each of these, and then calls what was skipped.

A setting in backquotes can be pasted into a rule that matches the declaration.
"""

ADAPTER = "an adapter function, in a header of your own that `adapters` lists"
CASTER = f"a `caster` for that type, or {ADAPTER}"
LINK = "link the library that defines it, with -l or `link`, or compile its source, with `sources`"
HEADER = "name the header that defines that type too"
COPYABLE = "a rule for the class, with `copyable` set to true"
LENGTH = "a rule that gives the length, such as `result.length = 1`"
OPERATOR_NAME = 'a rule that makes it a method, such as `name = "apply"`'
OWN_NAME = 'a rule that gives it a name of its own, such as `name = "other"`'
ALIAS = "an alias that names the instance"
FURTHER_TYPES = 'a rule that lists the types to pass for the `...`, such as `instances = ["<int>"]`'


def not_stored(parameter: int | str, key: str) -> str:
    return f"if it does not, a rule that says `params.{parameter}.{key} = false`"


def instances(example: str) -> str:
    return f'a rule that lists its instances, such as `instances = ["{example}"]`'
