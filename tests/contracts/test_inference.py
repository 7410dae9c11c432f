"""Each row is some C++, and facts that the contract of its `f` must have or lack. All are read in one parse."""

from functools import partial

import pytest
from bindwright.contracts.showing import setting
from bindwright.contracts.stage import infer_contracts
from bindwright.model import Function, Record
from bindwright.options import Options
from bindwright.parse.evidence.reader import read_evidence
from bindwright.parse.reading import read_headers
from bindwright.preset.schema import Rule, ValueRule
from bindwright.progress import Progress
from bindwright.project import Project
from bindwright.render.sources import umbrella

PRELUDE = """
#include <algorithm>
#include <cassert>
#include <cstring>
#include <map>
#include <memory>
#include <numeric>
#include <vector>
struct Item { int id; };
void unseen(Item*);
Item* in_source();
"""
SOURCE = '#include "rows.hpp"\nItem* in_source() { return new Item; }\n'

# Each expectation is the start of a fact's setting. After "not ", no fact may start so.
ROWS = [
    ("void f(int* p) { *p = 1; }", 'params.0.direction = "out"'),
    ("void f(int* p) { *p += 1; }", 'params.0.direction = "inout"'),
    ("void f(int* p) { p[1] = 1; }", "params.0.length = 2", "not params.0.direction"),
    ("void f(int* p, int k) { for (int i = 0; i < k; ++i) p[3 * i + 2] = 0; }", 'params.0.length = "3 * k"'),
    ("void f(int* p, int k) { for (int i = 0; i < k; ++i) if (!p[i]) return; }", "not params.0.count"),
    ("int f(const int* p, int k) { return std::accumulate(p, p + k, 0); }", "params.0.count = 1"),
    ("void g(int* q, int m) { memset(q, 0, m * 4); } void f(int k, int* p) { g(p, k); }", "params.1.count = 0"),
    (
        "struct B { int b; int g() { return b; } }; struct A : B { int a; }; int f(A* p) { return p->g(); }",
        "not params.0.length",
    ),
    ("int f(const Item* p) { return p->id; }", "params.0.nullable = false"),
    ("int f(const Item* p, bool b) { return b ? p->id : 0; }", "not params.0.nullable"),
    ("struct A { virtual int f(const Item* p) { return p->id; } };", "not params.0.nullable"),
    (
        "struct A { const Item* p; void g(const Item& i) { p = &i; } void f(const Item& i) { g(i); } };",
        "params.0.keep = true",
    ),
    ("struct A { Item own; void f(const Item* i) { own = *i; } };", "params.0.keep = false"),
    ("struct A { Item* p; void f(Item* i) { auto set = [&](Item* j) { p = j; }; set(i); } };", "params.0.keep = true"),
    (
        "template <class T> struct B { T* p; void f(T* i) { p = i; } }; using A = B<Item>;",
        'params.0.kept_by = ["self"]',
    ),
    (
        "struct A { std::vector<Item*> v; void f(Item* i) { std::remove(v.begin(), v.end(), i); } };",
        "params.0.keep = false",
    ),
    ("Item* f(bool b) { if (b) return nullptr; return new Item; }", "result.owned = true"),
    ("Item* f() { return in_source(); }", "result.owned = true"),
    ("Item* f() { auto* p = new Item; unseen(p); return p; }", "not result.owned = true"),
    ("Item* f(void* at) { return new (at) Item; }", "not result.owned = true"),
    ("struct A { Item* c; Item* f() { if (!c) c = new Item; return c; } };", "not result.owned = true"),
    ("struct A { static inline A* last; A() { last = this; } }; A* f() { return new A; }", "not result.owned = true"),
    ("struct A { ~A(); };\n/// The caller should delete it.\nA* f();", "result.owned = true"),
    ("struct A { ~A(); };\n/// The caller must not delete it.\nA* f();", "not result.owned = true"),
    ("void f(Item* p) { if (p) delete p; }", "params.0.destroyed = true"),
    ("void f(Item* p, bool b) { if (b) delete p; }", "not params.0.destroyed", "params.0.may_take = true"),
    ("struct A { Item* p; ~A() { delete p; } void f(Item* i) { p = i; } };", 'params.0.adopted_by = "self"'),
    ("struct A { std::vector<Item> v; void f() { v.emplace_back(); } };", "self.moves", "not self.shifts"),
    ("struct A { std::map<int, Item> m; void f(int k) { m[k]; } };", "not self.moves"),
    ("struct A { int v[3]; int& f(int i) { return v[i]; } };", "before"),
    ("struct A { int v[3]; int f(int i) { return i < 3 ? v[i] : 0; } };", "not before"),
    ("struct A { std::vector<int> v; int f(int i) { v.resize(i + 1); return v[i]; } };", "not before"),
    ("void f(int n) { assert(n > 0); }", 'before = { require = "(n > 0)"'),
    ("void f(int n) { assert(n++ > 0); }", "not before"),
    ("void f(int* p, int k) __attribute__((access(write_only, 1, 2)));", "params.0.count = 1"),
    ("/// @param[out] area The area.\nvoid f(double* area);", 'params.0.direction = "out"'),
    ("/// @param[out] text The text.\nvoid f(char* text);", 'not params.0.direction = "out"'),
]


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    rows = (f"namespace row{index} {{\n{row[0]}\n}}\n" for index, row in enumerate(ROWS))
    (folder / "rows.hpp").write_text(PRELUDE + "".join(rows))
    (folder / "rows.cc").write_text(SOURCE)
    project = Project([str(folder / "rows.hpp")], Options(read=[str(folder / "rows.cc")]), Progress())
    frontend, unit = read_headers(project, (), partial(umbrella, project.headers, []), folder)
    records = frontend.records([d.type for d in unit.declarations if d.name == "A"])
    declarations = [d for d in unit.declarations if not isinstance(d, Record)] + records
    declarations += [member for record in records for member in record.members]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BINDWRIGHT_CACHE", str(folder / "cache"))
        evidence = read_evidence(frontend, project.files_to_read, Progress())
    contracts = infer_contracts(declarations, evidence, lambda _: Rule(match=""), lambda *_: ValueRule())
    chosen = (d for d in declarations if isinstance(d, Function) and d.name == "f")
    return {f.scope.partition("::")[0]: list(map(setting, contracts.of(f).facts)) for f in chosen}


@pytest.mark.parametrize("index", range(len(ROWS)), ids=[row[0] for row in ROWS])
def test_contract(settings, index):
    found = settings[f"row{index}"]
    for expected in ROWS[index][1:]:
        is_there = any(line.startswith(expected.removeprefix("not ")) for line in found)
        assert is_there != expected.startswith("not "), (expected, found)
