from pathlib import Path

import pytest
from running import ROOT, python, report, share_bound

pytestmark = pytest.mark.full


def test_nearly_all_is_bound_and_the_compiler_drops_nothing(whole_onnx):
    rows = report(whole_onnx, "onnx_cpp")
    assert share_bound(rows) >= 0.95
    assert [row["name"] for row in rows if row.get("cause") == "compiler"] == []


def test_sweep(whole_onnx):
    constructed, fields = python(Path(__file__).with_name("sweep.py"), whole_onnx, arguments=["onnx_cpp"]).split()[-2:]
    assert int(constructed) > 780 and int(fields) > 70


def test_example(whole_onnx):
    assert "= Neg" in python(ROOT / "docs" / "examples" / "onnx_model.py", whole_onnx)


def test_every_model_agrees_with_the_official_package(whole_onnx, official):
    assert python(Path(__file__).with_name("compare_onnx.py"), whole_onnx, executable=official).split()[-1] == "1914"
