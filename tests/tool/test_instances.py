"""Template instances that multiply without end are cut off, and those that end are not."""

import pytest
from projects import write
from running import bindwright, report

STEPS = ["Filter", "Map", "Take", "Skip", "Sort", "Zip"]
FLUENT = {
    "one template": "".join(f"struct {step};" for step in STEPS)
    + "template <class S, class T = int> struct Query {"
    + "".join(f"Query<Query, {step}> to{step}() {{ return {{}}; }}" for step in STEPS)
    + "};",
    "through a base": "".join(f"template <class S> struct {step};" for step in STEPS)
    + "template <class D> struct Base {"
    + "".join(f"{step}<D> to{step}() {{ return {{}}; }}" for step in STEPS)
    + "};"
    + "".join(f"template <class S> struct {step} : Base<{step}<S>> {{}};" for step in [*STEPS, "Query"]),
    "without nesting": "template <class S, long N = 1> struct Query {"
    + "".join(f"Query<S, 6 * N + {at}> to{step}() {{ return {{}}; }}" for at, step in enumerate(STEPS))
    + "};",
}


@pytest.mark.parametrize("shape", FLUENT)
def test_instances_that_multiply_are_cut_off(tmp_path, shape):
    write(tmp_path, {"m.h": FLUENT[shape] + "inline Query<int> query() { return {}; }"})
    assert "that Query<int" in bindwright("generate", "m.h", cwd=tmp_path)
    rows = report(tmp_path / "generated", "m")
    assert 40 < sum(row["kind"] == "class" for row in rows) < 200
    skipped = [row for row in rows if row["kind"] == "method" and row["status"] == "skipped"]
    assert skipped and all("multiply" in row["reason"] and "alias" in row["hint"] for row in skipped)


def test_an_alias_binds_an_instance_beyond_the_limit(tmp_path):
    far = "Query<Query<Query<Query<Query<int>, Zip>, Zip>, Zip>, Zip>"
    write(tmp_path, {"m.h": FLUENT["one template"] + f"using Near = Query<int>; using Far = {far};"})
    bindwright("generate", "m.h", cwd=tmp_path)
    assert "def toMap(" in (tmp_path / "generated/m/__init__.pyi").read_text().partition("class Far")[2]


def test_many_instances_that_end_are_all_bound(tmp_path):
    header = """
        template <int N> struct Field { int get() { return N; } };
        template <class T> struct Cursor { Cursor<const T> frozen() { return {}; } };
        template <class T> struct List { Cursor<T> cursor() { return {}; } };
        template <class T> struct Table { %s };
        inline Table<int> table() { return {}; }
    """
    members = "".join(f"Field<{n}> field{n}() {{ return {{}}; }}" for n in range(80))
    lists = "".join(f"inline List<Field<{n}>> list{n}() {{ return {{}}; }}" for n in range(80))
    write(tmp_path, {"m.h": header % members + lists})
    assert "warning" not in bindwright("generate", "m.h", cwd=tmp_path)
    assert all(row["status"] == "bound" for row in report(tmp_path / "generated", "m") if row["kind"] == "method")
