"""Each line of `examples/*.txt` is some C++, then `=>`, then facts that the contract of its `f` must have or lack.

A fact is written as the start of its line in a rule, without `params.`. After `not`, no fact may start so.
"""

import tomllib
from functools import partial
from pathlib import Path

import msgspec
import pytest
from bindwright.contracts.showing import as_toml, setting
from bindwright.contracts.stage import infer_contracts
from bindwright.model import Alias, Function, Record
from bindwright.options import Options
from bindwright.parse.evidence.reader import read_evidence
from bindwright.parse.reading import read_headers
from bindwright.plan.rules import for_parameter
from bindwright.preset.schema import PresetFile, Rule
from bindwright.progress import Progress
from bindwright.project import Project
from bindwright.render.cpp.sources import umbrella

EXAMPLES = Path(__file__).parent / "examples"
ROWS = {
    f"{table.stem}_{number}": line.split(" => ")
    for table in sorted(EXAMPLES.glob("*.txt"))
    for number, line in enumerate(table.read_text().splitlines(), 1)
}


@pytest.fixture(scope="module")
def inferred(tmp_path_factory):
    """All rows are read in one parse, each in a namespace of its own."""
    folder = tmp_path_factory.mktemp("rows")
    rows = "".join(f"namespace {name} {{\n{code}\n}}\n" for name, (code, _) in ROWS.items())
    (folder / "rows.hpp").write_text((EXAMPLES / "prelude.hpp").read_text() + rows.replace("\\n", "\n"))
    (folder / "rows.cc").write_text((EXAMPLES / "source.cc").read_text())
    project = Project([str(folder / "rows.hpp")], Options(read=[str(folder / "rows.cc")]), Progress())
    frontend, unit = read_headers(project, (), partial(umbrella, project.headers, []), folder)
    classes = (d for d in unit.declarations if isinstance(d, Record | Alias) and d.name in ("A", "B", "f"))
    records = frontend.records([found.type for found in classes])
    declarations = [d for d in unit.declarations if not isinstance(d, Record)] + records
    declarations += [member for record in records for member in record.members]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BINDWRIGHT_CACHE", str(folder / "cache"))
        evidence = read_evidence(frontend, project.files_to_read, Progress())
    contracts = infer_contracts(declarations, evidence, lambda _: Rule(match=""), for_parameter)
    chosen = (d for d in declarations if isinstance(d, Function) and d.name == "f" and d.is_public)
    return contracts, {function.scope.partition("::")[0]: function for function in chosen}


@pytest.mark.parametrize("row", ROWS)
def test_contract(inferred, row):
    contracts, functions = inferred
    found = [setting(fact).removeprefix("params.") for fact in contracts.of(functions[row]).facts]
    code, expectations = ROWS[row]
    for expected in expectations.split("; "):
        is_there = any(line.startswith(expected.removeprefix("not ")) for line in found)
        assert is_there != expected.startswith("not "), f"{code} => {expected}, but has {found}"


def test_a_pasted_contract_gives_the_same_contract(inferred):
    contracts, functions = inferred
    for row, function in functions.items():
        contract = contracts.of(function)
        (rule,) = msgspec.convert(tomllib.loads(as_toml("", contract)), PresetFile).rule
        pasted = contracts.under(function, rule)
        assert pasted.parameters == contract.parameters, ROWS[row]
        for part in ("this", "result", "before"):
            assert getattr(pasted.rule, part) == getattr(contract.rule, part), ROWS[row]
