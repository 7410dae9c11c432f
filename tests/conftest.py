"""The big modules, built once in build/tests, where a later run finds them up to date."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from running import ROOT, bindwright

BUILT = Path(os.environ.get("BINDWRIGHT_TEST_BUILDS", ROOT / "build" / "tests"))
DOCUMENTED = {
    "tensorflow": [
        "tensorflow::monitoring::CounterCell",
        "tensorflow::TensorProtoVector",
        "tensorflow::TrackableObjectGraph",
        "tensorflow::eager::WaitQueueDoneRequest",
        "protobuf_adapters::*Stream",
    ],
    "onnx": ["onnx::NegativeLogLikelihoodLoss_Onnx_ver22", "onnx::GetOpSchema"],
}


@pytest.fixture(scope="session")
def documented():
    """The folder of both modules, with only the five documented classes and what they need."""
    for preset, names in DOCUMENTED.items():
        bindwright("build", preset, "--out", BUILT / "documented", *(f"--only={name}" for name in names))
    return BUILT / "documented"


@pytest.fixture(scope="session")
def whole_tensorflow():
    bindwright("build", "tensorflow", "--out", BUILT / "whole")
    return BUILT / "whole"


@pytest.fixture(scope="session")
def whole_onnx():
    bindwright("build", "onnx", "--out", BUILT / "whole")
    return BUILT / "whole"


@pytest.fixture(scope="session")
def example():
    bindwright("build", "example", "--out", BUILT / "example")
    return BUILT / "example"


@pytest.fixture(scope="session")
def official():
    """A Python that has the official packages. TensorFlow's would overwrite our libclang, so it has its own."""
    folder = BUILT / "official"
    with FileLock(f"{folder}.lock"):
        if not (folder / "ready").exists():
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            packages = ["tensorflow-cpu==2.22.1", "onnx==1.22.0"]
            subprocess.run([folder / "bin" / "python", "-m", "pip", "install", "--quiet", *packages], check=True)
            (folder / "ready").touch()
    return folder / "bin" / "python"
