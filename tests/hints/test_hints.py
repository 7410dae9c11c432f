"""Does what the hint of each kind of skip says, and then calls what was skipped."""

import shutil
import subprocess
from pathlib import Path

from bindwright.plan.data import hints
from running import bindwright, python, report

HERE = Path(__file__).parent
# The hints that take more than pasting a rule, each with what the second preset below does about it.
FOLLOWED_BY_HAND = {
    hints.ADAPTER: ["demo::first_of", "demo::Draft::finish"],
    hints.ALIAS: ["demo::Stair<16>::down"],
    hints.CASTER: ["demo::value_of"],
    hints.COPYABLE: ["demo::is_empty"],
    hints.HEADER: ["demo::late"],
    hints.LINK: ["demo::elsewhere"],
}
PRESET = """
module = "hinted"
headers = ["skips.hpp", "late.hpp"]
adapters = ["adapters.hpp"]
library = { lib_dirs = ["."], link = ["library", "elsewhere"] }
rule = [
  { match = "std::error_code", caster = { header = "error_caster.hpp", annotation = "int" } },
  { match = "demo::Twice", copyable = true },
  %s
]
"""
CALLS = """
    import hinted as m
    assert m.first_of(1, 7) == 7 and m.finish(m.Draft()) == 3
    assert m.Stair[16]().down().depth() == 17
    assert m.value_of(2) == 2 and m.is_empty(m.Twice())
    assert m.late().hour == 11 and m.elsewhere(1) == 2
    assert list(m.primes) == [2]
    assert m.Pair().apply(1) == 2 and m.Pair(5).start == 5
    assert (m.kind(1), m.other(1)) == ("long", "long long")
    assert m.add_to(1, 2) == 3 and m.watch(1) is None
    assert m.times[1](4) == 4 and len(m.Row[int, 1]().cells) == 1
"""


def skips(out):
    return {row["name"]: row for row in report(out, "hinted") if row["status"] == "skipped"}


def test_every_hint_leads_to_a_binding(tmp_path):
    shutil.copytree(HERE, tmp_path, dirs_exist_ok=True)
    for name in ("library", "elsewhere"):
        subprocess.run(["c++", "-shared", "-fPIC", f"{name}.cc", "-o", f"lib{name}.so"], cwd=tmp_path, check=True)
    first = tmp_path / "first"
    bindwright("generate", "skips.hpp", "--module=hinted", "-L.", "-llibrary", "--out", first, cwd=tmp_path)
    skipped = skips(first)

    by_hand = {name: hint for hint, names in FOLLOWED_BY_HAND.items() for name in names}
    assert {name: row["hint"] for name, row in skipped.items() if "paste" not in row} == by_hand
    every_hint = {hint for name, hint in vars(hints).items() if name.isupper()}
    assert every_hint <= {row["hint"] for row in skipped.values()}

    pasted = ",\n  ".join(row["paste"] for row in skipped.values() if "paste" in row)
    (tmp_path / "bindwright.toml").write_text(PRESET % pasted)
    bindwright("build", tmp_path, "--out", tmp_path / "second")
    python(CALLS, tmp_path / "second")
