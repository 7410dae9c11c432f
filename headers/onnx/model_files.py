"""Loading and saving models, whose large tensors may be in files of their own."""

from __future__ import annotations

import os

from ._support import exports, package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from os import PathLike
    from pathlib import Path
    from typing import Any

    from . import ModelProto


@exports
def load(path: str | PathLike[str], *, load_external_data: bool = True) -> ModelProto:
    """Read a model, and any tensors that it keeps in other files of the same folder."""
    from pathlib import Path

    model = package.ModelProto()
    if not model.ParseFromString(Path(path).read_bytes()):
        raise ValueError(f"{path} is not an ONNX model")
    for tensor in _tensors_in(model) if load_external_data else ():
        if tensor.data_location() == package.TensorProto.EXTERNAL:
            _read_external_data(tensor, Path(path).parent)
    return model


@exports
def save(
    model: ModelProto,
    path: str | PathLike[str],
    *,
    save_as_external_data: bool = False,
    location: str | None = None,
    size_threshold: int = 1024,
) -> None:
    """Write a model, which stays as it is.

    With `save_as_external_data`, each tensor with at least `size_threshold` bytes of raw data goes in a second file of
    the same folder. That is named `location`, or else after the first.
    """
    from pathlib import Path

    path = Path(path)
    if save_as_external_data:
        model, location = package.ModelProto(model), location or f"{path.name}.data"
        if _inside(path.parent, location) == path.resolve():
            raise ValueError("the external data needs another file than the model's own")
        _write_external_data(model, path.parent, location, size_threshold)
    if model.ByteSizeLong() >= 2**31:
        raise ValueError("a model of 2 GiB or more needs save_as_external_data=True")
    path.write_bytes(model.SerializeAsString())


def _inside(folder: Path, location: str) -> Path:
    """A model may come from anyone, so it must not be able to name a file elsewhere."""
    file = (folder / location).resolve()
    if os.path.isabs(location) or folder.resolve() not in file.parents:
        raise ValueError(f"the external data {location!r} is not inside the model's folder")
    return file


def _read_external_data(tensor: Any, folder: Path) -> None:
    facts = {entry.key(): entry.value() for entry in tensor.external_data()}
    path, offset = _inside(folder, facts.get("location", "")), int(facts.get("offset", 0))
    available = path.stat().st_size - offset
    length = int(facts.get("length", available))
    if offset < 0 or not 0 <= length <= available:
        raise ValueError(f"{path} is too short for the data of {tensor.name()!r}")
    with path.open("rb") as file:
        file.seek(offset)
        tensor.copy_raw_data_from(file.read(length))
    tensor.set_data_location(package.TensorProto.DEFAULT)
    tensor.clear_external_data()


def _write_external_data(model: Any, folder: Path, location: str, size_threshold: int) -> None:
    tensors = list(_tensors_in(model))
    if any(tensor.data_location() == package.TensorProto.EXTERNAL for tensor in tensors):
        raise ValueError("some of the model's data is still in external files; load it with that data first")
    with _inside(folder, location).open("wb") as file:
        for tensor in tensors:
            data = tensor.raw_data()
            if not data or len(data) < size_threshold:
                continue
            for key, value in {"location": location, "offset": file.tell(), "length": len(data)}.items():
                entry = tensor.add_external_data()
                entry.set_key(key)
                entry.set_value(str(value))
            file.write(data)
            tensor.clear_raw_data()
            tensor.set_data_location(package.TensorProto.EXTERNAL)


def _tensors_in(model: Any) -> Iterator[Any]:
    graphs = [model.mutable_graph()] if model.has_graph() else []
    nodes = [node for function in model.mutable_functions() for node in function.mutable_node()]
    while graphs or nodes:
        if graphs:
            graph = graphs.pop()
            yield from graph.mutable_initializer()
            nodes += graph.mutable_node()
            continue
        for attribute in nodes.pop().mutable_attribute():
            yield from [attribute.mutable_t()] if attribute.has_t() else ()
            yield from attribute.mutable_tensors()
            graphs += [attribute.mutable_g()] if attribute.has_g() else ()
            graphs += attribute.mutable_graphs()
