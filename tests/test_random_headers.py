"""Headers composed at random from the supported constructs build, import, and give the values that they compute."""

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from running import bindwright, python

# A type is its C++ spelling, a C++ value of it, and the same value in Python.
NUMBERS = st.one_of(
    st.integers(-128, 127).map(lambda n: ("signed char", str(n), str(n))),
    st.integers(0, 2**64 - 1).map(lambda n: ("unsigned long", f"{n}UL", str(n))),
    st.integers(-999, 999).map(lambda n: ("double", str(n / 8), str(n / 8))),
    st.booleans().map(lambda b: ("bool", str(b).lower(), str(b))),
)
KEYS = NUMBERS | st.text("ab \u00e9", max_size=20).map(lambda s: ("std::string", f'"{s}"', repr(s)))
LEAVES = KEYS | st.sampled_from([("Color", "Color::Red", "m.Color.Red"), ("Point", "Point(4)", "m.Point(4)")])


def compose(inner):
    def wrap(cpp, value, python):
        return st.tuples(inner, inner, KEYS).map(
            lambda parts: (
                spelling := cpp.format(*(part[0] for part in parts)),
                spelling
                + value.format(
                    *(
                        f"{part[0]}({part[1]})"
                        if part[0][0] in "sPC" and " char" not in part[0]
                        else f"({part[0]}){part[1]}"
                        for part in parts
                    )
                ),
                python.format(*(part[2] for part in parts)),
            )
        )

    return st.one_of(
        wrap("std::vector<{0}>", "(2, {0})", "[{0}, {0}]"),
        wrap("std::list<{0}>", "(1, {0})", "[{0}]"),
        wrap("std::optional<{0}>", "({0})", "{0}"),
        wrap("std::pair<{0}, {1}>", "({0}, {1})", "({0}, {1})"),
        wrap("std::map<{2}, {0}>", "{{std::make_pair({2}, {0})}}", "{{{2}: {0}}}"),
        wrap("std::set<{2}>", "{{{2}}}", "{{{2}}}"),
    )


# A construct declares something of type T with the value V, and checks it in the scope `s`.
CONSTRUCTS = [
    (
        "inline T make() { return V; } inline bool is(const T& given) { return given == V; }",
        "s.make() == V and s.is_(V)",
    ),
    ("inline T echo(T given = V, int = 0) { return given; }", "s.echo() == s.echo(given=V) == s.echo(arg1=1) == V"),
    (
        "struct Box { T item = V; T get() const { return item; } };",
        "(box := s.Box(), setattr(box, 'item', V))[0].get() == V",
    ),
    (
        "struct A { virtual T f() = 0; virtual ~A() {} }; inline T call(A& a) { return a.f(); }",
        "s.call(type('B', (s.A,), {'f': lambda _: V})()) == V",
    ),
    ("inline T apply(std::function<T(T)> f) { return f(V); }", "s.apply(lambda value: value) == V"),
    (
        "template <class U> struct Of { U u; Of(U u) : u(u) {} U get() { return u; } }; using Mine = Of<T>;",
        "s.Mine(V).get() == V",
    ),
    ("struct P { int pad; }; struct B { static T f() { return V; } }; struct D : P, virtual B {};", "s.D().f() == V"),
    (
        "inline int pick(const Other&) { return 0; } inline int pick(T) { return 1; }",
        "s.pick(V) == 1 and s.pick(m.Other()) == 0",
    ),
]
PRELUDE = """
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>
enum class Color { Red, Blue };
struct Other {};
struct Point { explicit Point(int x) : x(x) {} bool operator==(const Point& p) const { return x == p.x; } int x; };
namespace unused { inline int one() { return 1; } }
"""
PIECES = st.tuples(st.sampled_from(CONSTRUCTS), st.recursive(LEAVES, compose, max_leaves=6))


@settings(
    max_examples=5,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(PIECES, min_size=16, max_size=16))
def test_random_header(tmp_path_factory, pieces):
    folder = tmp_path_factory.mktemp("random")
    header, checks = [PRELUDE], ["import m"]
    for index, ((declaration, check), (cpp, value, same)) in enumerate(pieces):
        header.append(f"namespace n{index} {{ using T = {cpp}; {declaration.replace('V', f'T({value})')} }}")
        checks.append(f"s = m.n{index}; assert {check.replace('V', f'({same})')}, {index}")
    (folder / "m.hpp").write_text("\n".join(header), encoding="utf-8")
    bindwright("build", folder / "m.hpp", "--out", folder)
    python("\n".join(checks), folder)
