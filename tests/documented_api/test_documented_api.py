import re
import tomllib
from pathlib import Path

import pytest
from running import ROOT, python

EXERCISE = Path(__file__).with_name("exercise.py")
MANIFEST = tomllib.loads(Path(__file__).with_name("manifest.toml").read_text())


def members(*kinds):
    return [name for group in MANIFEST["groups"].values() for kind in kinds for name in group.get(kind, "").split()]


@pytest.mark.parametrize("page", MANIFEST["pages"])
def test_page(documented, page):
    python(EXERCISE, documented, arguments=[page])


def test_every_member_is_used_by_the_exercise():
    assert set(members("1", "2", "3", "4")) - set(re.findall(r"\.(\w+)", EXERCISE.read_text())) == set()


def test_the_docs_list_what_is_left_out():
    assert set(members("5")) - set(re.findall(r"\w+", (ROOT / "docs" / "javacpp.md").read_text())) == set()


@pytest.mark.parametrize("order", ["tensorflow_cpp, onnx_cpp", "onnx_cpp, tensorflow_cpp"])
def test_both_modules_load_and_keep_their_messages_apart(documented, order):
    code = f"""
        import {order}, pytest
        ours, theirs = tensorflow_cpp.TensorProto(), onnx_cpp.TensorProto()
        assert (ours.GetTypeName(), theirs.GetTypeName()) == ("tensorflow.TensorProto", "onnx.TensorProto")
        with pytest.raises(TypeError):
            ours.CheckTypeAndMergeFrom(theirs)
    """
    python(code, documented)


def test_another_version_of_the_library_is_an_import_error(documented, tmp_path):
    (tmp_path / "tensorflow").mkdir()
    (tmp_path / "tensorflow" / "libtensorflow_framework.so.2").touch()
    (tmp_path / "tensorflow-2.19.0.dist-info").mkdir()
    (tmp_path / "tensorflow-2.19.0.dist-info" / "RECORD").write_text("tensorflow/libtensorflow_framework.so.2,,\n")
    code = """
        import pytest
        with pytest.raises(ImportError, match="built for tensorflow.cpu 2.22.1, but tensorflow 2.19.0"):
            import tensorflow_cpp
    """
    python(code, documented, tmp_path)
