"""No name or template argument is special: headers drawn from awkward ones bind whole, run and type-check.

A build is slow, so each header holds many draws. They come from `random`, because Hypothesis would spend one of the
few builds on its simplest example. A failure leaves the header and check.py in the test's temporary folder.
"""

import itertools
import keyword
import os
import subprocess
import sys
from random import Random
from typing import NamedTuple

import pytest
from running import bindwright, python, report

# Names that begin with `bw_`, and `bwrt`, are reserved for generated code. Any other is the library's to use.
NAMES = [
    *("A", "T", "bw", "a0", "self", "result", "item", "made"),  # what generated C++ might call its own things
    *("Slot", "Overrider", "Same", "Self", "string", "i32"),  # what the runtime calls its own
    *("typing", "builtins", "enum_", "_t", "type", "list", "str", "property", "overload"),  # what stubs rely on
    *("lambda", "None"),  # Python's keywords
]
# There is a header for each module. A module's own name is drawn too, unless it is a keyword of C++.
MODULES = ["case", "made", "demo", "bw"]
CPP_KEYWORDS = {"case"}

PRELUDE = """
#include <functional>
#include <optional>
#include <string>
#include <vector>
namespace shapes {
enum class Axis { X, Y };
template <char C> struct Char { int code() const { return C; } };
template <int N> struct Number { int code() const { return N; } };
template <Axis Which> struct Along { int code() const { return int(Which); } };
template <class L, class R> struct Both { int code() const { return 2 * L().code() + R().code(); } };
template <class F> struct Call;
template <class R, class P> struct Call<R(P, int)> { int code() const { return 3 * R().code() + P().code(); } };
}
// With a second namespace beside it, `shapes` does not become the module itself.
namespace unused { inline int one() { return 1; } }
"""


def in_python(name):
    return f"{name}_" if keyword.iskeyword(name) else name


def as_keyword(parameter):
    return "self_" if parameter == "self" else in_python(parameter)


class Place(NamedTuple):
    """Where something is, in each language. The C++ is fully qualified, so that no draw can hide it."""

    cpp: str
    python: str

    def member(self, name):
        return Place(f"{self.cpp}::{name}", f"{self.python}.{in_python(name)}")


class Draft:
    """A header, and the Python that checks it."""

    def __init__(self, module):
        self.random = Random(module)
        self.pool = NAMES if module in {*NAMES, *CPP_KEYWORDS} else [*NAMES, module]
        self.header, self.checks = [PRELUDE], [f"import {module} as m"]
        # Each declaration gives a number of its own, so that reaching the wrong one shows.
        self.numbers = itertools.count(100)

    def names(self, count, *, other_than=()):
        return self.random.sample([name for name in self.pool if name not in other_than], count)

    def expect(self, expression, value):
        self.checks.append(f"assert {expression} == {value!r}")


# A construct declares `name` in `scope`, and checks it. Whatever else it puts there has a numbered name.


def plain_class(draft, scope, name):
    own, n = scope.member(name), next(draft.numbers)
    field, method, static, words, parameter = draft.names(5, other_than=[name])
    draft.header.append(f"""
        struct {name} {{
          int {field} = {n};
          int {method}(int {parameter}) const {{ return this->{field} + {parameter}; }}
          static {own.cpp} {static}() {{ return {{}}; }}
          std::vector<std::string> {words}() const {{ return {{"{n}"}}; }}
          const int last = {n};
        }};
        inline int read{n}(const {own.cpp}& given) {{ return given.{field}; }}""")
    field, method, static, words = map(in_python, (field, method, static, words))
    draft.checks += [f"x{n} = {own.python}.{static}()", f"x{n}.{field} += 1", f"y{n}: list[str] = x{n}.{words}()"]
    draft.expect(f"(x{n}.{method}(2), {scope.python}.read{n}(x{n}), y{n}, x{n}.last)", (n + 3, n + 1, [str(n)], n))


def overridable_class(draft, scope, name):
    own, n = scope.member(name), next(draft.numbers)
    virtual, pure, first, second = draft.names(4, other_than=[name])
    draft.header.append(f"""
        struct {name} {{
          virtual ~{name}() = default;
          virtual int {virtual}(int {first}, int {second}) const {{ return {n} + {first} - {second}; }}
          virtual std::string {pure}(const {own.cpp}& {first}) = 0;
        }};
        inline std::string call{n}({own.cpp}& given) {{
          return given.{pure}(given) + std::to_string(given.{virtual}(5, 2));
        }}""")
    virtual, pure = in_python(virtual), in_python(pure)
    draft.checks += [
        f"class Mine{n}({own.python}):",
        f"    def {virtual}(this, a, b): return -super().{virtual}(a, b)",
        f"    def {pure}(this, other): return 'mine' if other is this else 'another'",
    ]
    draft.expect(f"{scope.python}.call{n}(Mine{n}())", f"mine{-(n + 3)}")


def enumeration(draft, scope, name):
    own, n = scope.member(name), next(draft.numbers)
    first, second = draft.names(2)
    draft.header.append(f"""
        enum class {name} {{ {first} = 1, {second} = {n} }};
        inline {own.cpp} pick{n}() {{ return {own.cpp}::{second}; }}
        inline int number{n}({own.cpp} given = {own.cpp}::{first}, int more = 0) {{ return int(given) + more; }}""")
    draft.checks.append(f"assert {scope.python}.pick{n}() is {own.member(second).python}")
    draft.expect(f"{scope.python}.number{n}({own.member(second).python})", n)
    draft.expect(f"{scope.python}.number{n}(more=2)", 3)


def function(draft, scope, name):
    own, n = scope.member(name), next(draft.numbers)
    first, second = draft.names(2)
    draft.header.append(f"""
        inline int {name}(int {first}, int {second} = 1) {{ return {n} + {first} - {second}; }}
        inline std::string {name}(const std::string& {first}) {{ return {first} + "{n}"; }}""")
    draft.expect(f"{own.python}({as_keyword(second)}=2, {as_keyword(first)}=5)", n + 3)
    draft.expect(f"({own.python}(5), {own.python}('x'))", (n + 4, f"x{n}"))


def hidden_friend(draft, scope, name):
    n = next(draft.numbers)
    (parameter,) = draft.names(1)
    draft.header.append(f"""
        struct Host{n} {{
          int held = {n};
          friend int {name}(const Host{n}& {parameter}) {{ return {parameter}.held; }}
        }};""")
    draft.expect(f"{scope.member(name).python}({scope.python}.Host{n}())", n)


def ambiguous_class(draft, scope, name):
    """After the using-directive, only a qualified name means one of the two classes."""
    n = next(draft.numbers)
    own, twin = scope.member(name), scope.member(f"old{n}").member(name)
    draft.header.append(f"""
        struct {name} {{ int held = {n}; }};
        namespace old{n} {{ struct {name} {{ int other = 1; }}; }}
        using namespace old{n};
        inline int sum{n}(const {own.cpp}& a, const std::vector<{twin.cpp}>& b) {{ return a.held + b[0].other; }}""")
    draft.expect(f"{scope.python}.sum{n}({own.python}(), [{twin.python}()])", n + 1)


def class_hidden_by_function(draft, scope, name):
    """As C's `stat` hides `struct stat`. In Python the class keeps the name, and the function gets an underscore."""
    own, n = scope.member(name), next(draft.numbers)
    draft.header.append(f"""
        struct {name} {{ int held = {n}; }};
        inline int {name}(const struct {own.cpp}& given) {{ return given.held + 1; }}
        inline std::vector<struct {own.cpp}> several{n}() {{ return {{{{}}, {{}}}}; }}""")
    draft.expect(f"({own.python}_({own.python}()), {scope.python}.several{n}()[1].held)", (n + 1, n))


def class_hidden_by_field(draft, scope, name):
    own, n = scope.member(name), next(draft.numbers)
    (inner,) = draft.names(1, other_than=[name])
    draft.header.append(f"""
        struct {name} {{ int held = {n}; }};
        struct Owner{n} {{
          struct {own.cpp} {name};
          struct {inner} {{ int held = 1; }} {inner};
          struct {inner} get() const {{ return {inner}; }}
        }};""")
    owner = f"{scope.python}.Owner{n}()"
    draft.expect(f"({owner}.{in_python(name)}.held, {owner}.get().held)", (n, 1))


def namespace(draft, scope, name):
    """It always holds an overridable class, because an overrider is where generated code has most names of its own."""
    first, *others = draft.names(3)
    draft.header.append(f"namespace {name} {{")
    overridable_class(draft, scope.member(name), first)
    for other in others:
        draft.random.choice(CONSTRUCTS)(draft, scope.member(name), other)
    draft.header.append("}")


OTHER_TYPES = [plain_class, enumeration, ambiguous_class, class_hidden_by_function, class_hidden_by_field]
FUNCTIONS = [function, hidden_friend]
CONSTRUCTS = [overridable_class, *OTHER_TYPES, *FUNCTIONS]
# Global names are the easiest for generated code to hide. Over the four headers, each name takes each of these roles.
GLOBAL_ROLES = [[overridable_class], [namespace], OTHER_TYPES, FUNCTIONS]

# An instance is its C++ spelling, and what its `code()` gives.
INSTANCES = [
    *((f"Char<'{mark}'>", ord(mark)) for mark in ',><(" '),
    (r"Char<'\''>", ord("'")),
    ("Number<-7>", -7),
    ("Number<7>", 7),
    ("Along<Axis::Y>", 1),
]
# A wrapper is a C++ type around X, a value of it, and how each language gets the X out of `given`.
BARE = ("X", "X()", "given", "given")
WRAPPERS = [
    ("std::vector<X>", "{X(), X()}", "given.at(1)", "given[1]"),
    ("std::optional<X>", "X()", "given.value()", "given"),
    ("std::function<X(X)>", "[](X x) { return x; }", "given(X())", "given(bare)"),
]


def template_instances(draft, turn):
    """Use each instance bare and in one wrapper. Over three turns, each of INSTANCES is in every wrapper."""
    (left, a), (right, b), (result, c), (parameter, d) = draft.random.sample(INSTANCES, 4)
    both, call = f"Both<{left}, {right}>", f"Call<{result}({parameter}, int)>"
    nested = [(both, 2 * a + b), (call, 3 * c + d), (f"Both<{call}, {both}>", 2 * (3 * c + d) + 2 * a + b)]
    draft.header.append("namespace shapes {")
    for index, (instance, code) in enumerate(INSTANCES + nested):
        bare = ""
        for wrapper in (BARE, WRAPPERS[(index + turn) % len(WRAPPERS)]):
            n = next(draft.numbers)
            cpp, value, unwrapped = (part.replace("X", instance) for part in wrapper[:3])
            draft.header.append(f"inline {cpp} make{n}() {{ return {value}; }}")
            draft.header.append(f"inline int take{n}({cpp} given) {{ return {unwrapped}.code(); }}")
            made = f"x{n}"
            bare = bare or made
            draft.checks += [f"{made} = m.shapes.make{n}()", f"assert {made} is not None"]
            item = wrapper[3].replace("given", made).replace("bare", bare)
            draft.expect(f"({item}.code(), m.shapes.take{n}({made}))", (code, code))
    draft.header.append("}")


def draw(module):
    draft, turn = Draft(module), MODULES.index(module)
    for index, name in enumerate(draft.pool):
        construct = draft.random.choice(GLOBAL_ROLES[(index + turn) % len(GLOBAL_ROLES)])
        construct(draft, Place("", "m"), name)
    template_instances(draft, turn)
    return draft


@pytest.fixture(scope="module")
def mypy_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("mypy")


@pytest.mark.parametrize("module", MODULES)
def test_awkward_header(module, tmp_path, mypy_cache):
    draft = draw(module)
    header, check, out = tmp_path / "awkward.hpp", tmp_path / "check.py", tmp_path / "out"
    header.write_text("\n".join(draft.header) + "\n")
    check.write_text("\n".join(draft.checks) + "\n")

    # Names matter only to the compiler's front end, so optimising would be time wasted.
    bindwright("build", header, "--module", module, "--out", out, env={"CXXFLAGS": "-O0"})
    # A template itself is never bound, only its instances.
    skipped = [row for row in report(out, module) if row["status"] != "bound" and row["kind"] != "class template"]
    assert not skipped, "\n".join(f"{row['name']}: {row['reason']}" for row in skipped)
    python(check, out)

    # mypy reports faults in a stub only if it finds the stub on MYPYPATH, not as an installed package.
    command = [sys.executable, "-m", "mypy", "--cache-dir", mypy_cache, check]
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=tmp_path, env=os.environ | {"MYPYPATH": str(out)}
    )
    assert done.returncode == 0, done.stdout + done.stderr
