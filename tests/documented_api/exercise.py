"""Calls each member of the five pages, and checks what it gives. The argument names the page."""

import functools
import gc
import sys
import tomllib
from pathlib import Path

import onnx_cpp
import tensorflow_cpp as tf
from pytest import raises

pb = tf.protobuf


def request():
    made = tf.eager.WaitQueueDoneRequest()
    made.set_context_id(9)
    made.add_op_id(7)
    return made


def graph():
    made = tf.TrackableObjectGraph()
    made.add_nodes().add_children().set_local_name("a")
    return made


def pointer_methods(make, module):
    thing, other = make(), make()
    kind, size = type(thing), thing.sizeof()
    assert thing.address() not in (0, other.address()) and not thing.isNull() and size > 0
    assert (thing.position(), thing.limit(), thing.capacity()) == (0, 1, 1) and thing.toString() == str(thing)
    view = kind(module.Pointer(thing))
    assert view.equals(thing) and not view.equals(other) and view.hashCode() == thing.hashCode()
    assert thing.getPointer(0).address() == thing.address()
    assert len(thing.asBuffer()) == len(thing.asByteBuffer()) == size
    with raises(IndexError):
        thing.getPointer(1)
    with raises(AttributeError):
        thing.offsetof("nothing")
    with raises(TypeError):
        tf.TensorShapeProto(module.Pointer(thing))
    for write in (lambda it: it.fill(1), lambda it: it.zero()) if kind is not tf.monitoring.CounterCell else ():
        with raises(TypeError):
            write(thing)
    address = thing.address()
    del thing
    gc.collect()
    assert view.address() == address
    for end in (lambda it: it.close(), lambda it: it.deallocate(), lambda it: it.setNull(), lambda it: it.__exit__()):
        ended = make()
        view = kind(module.Pointer(ended))
        end(ended)
        assert ended.isNull() and view.isNull() and ended.address() == 0


def written(write):
    sink = pb.BytesOutputStream()
    with pb.CodedOutputStream(sink) as coded:
        write(coded)
    return sink.value()


def message_methods(make, wire, name):
    full, kind, size = make(), type(make()), len(wire)
    assert full.SerializeAsString() == full.SerializePartialAsString() == wire
    assert full.SerializeToString() == full.SerializePartialToString() == (True, wire)
    assert full.AppendToString(b"\xff") == full.AppendPartialToString(b"\xff") == (True, b"\xff" + wire)
    assert full.ByteSize() == full.ByteSizeLong() == full.GetCachedSize() == size
    assert full.GetTypeName() == name and full.IsInitialized() and full.InitializationErrorString() == ""
    assert str(full).split()[0] in full.DebugString() and "\n" not in full.ShortDebugString()
    for write in (full.SerializeToArray, full.SerializePartialToArray):
        assert write(out := bytearray(size), size) and out == wire
    for write in (full.SerializeWithCachedSizesToArray, full.InternalSerializeWithCachedSizesToArray):
        assert write(out := bytearray(size)) == size and out == wire
        with raises(ValueError):
            write(bytearray(size - 1))
    for write in (full.SerializeToZeroCopyStream, full.SerializePartialToZeroCopyStream):
        assert write(pb.ArrayOutputStream(out := bytearray(size))) and out == wire
    for write in (full.SerializeToCodedStream, full.SerializePartialToCodedStream, full.SerializeWithCachedSizes):
        assert written(write) == wire

    readers = [
        (lambda: [wire], [kind.ParseFromString, kind.ParsePartialFromString, kind.MergeFromString]),
        (lambda: [wire, size], [kind.ParseFromArray, kind.ParsePartialFromArray]),
        (lambda: [pb.CodedInputStream(wire)], [kind.ParseFromCodedStream, kind.ParsePartialFromCodedStream]),
        (lambda: [pb.CodedInputStream(wire)], [kind.MergeFromCodedStream, kind.MergePartialFromCodedStream]),
        (lambda: [pb.ArrayInputStream(wire)], [kind.ParseFromZeroCopyStream, kind.ParsePartialFromZeroCopyStream]),
        (
            lambda: [pb.ArrayInputStream(wire + b"\xff"), size],
            [kind.ParseFromBoundedZeroCopyStream, kind.ParsePartialFromBoundedZeroCopyStream],
        ),
        (
            lambda: [pb.ArrayInputStream(wire + b"\xff"), size],
            [kind.MergeFromBoundedZeroCopyStream, kind.MergePartialFromBoundedZeroCopyStream],
        ),
    ]
    for arguments, methods in readers:
        for read in methods:
            assert read(fresh := kind(), *arguments()) is True and fresh == full, read
    assert not kind().ParseFromString(b"\xff")
    for copy in (kind.CopyFrom, kind.MergeFrom, kind.CheckTypeAndMergeFrom, kind.Swap, kind.UnsafeArenaSwap, kind.put):
        copy(fresh := kind(), make())
        assert fresh == full, copy
    (fresh := kind(full)).Clear()
    assert fresh == kind.default_instance() == full.New() != full

    assert kind.InitAsDefaultInstance() is None and kind.internal_default_instance().equals(kind.default_instance())
    assert kind.GetDescriptor().equals(full.descriptor()) and not kind.GetReflection().isNull()
    arena = pb.Arena()
    held = full.New(arena)
    assert (
        full.GetArena() is full.GetMaybeArenaPointer() is None
        and held.GetArena() is held.GetMaybeArenaPointer() is arena
    )
    del arena
    held.CopyFrom(full)
    assert held == full and kind.kIndexInFileMessages >= 0
    flags = [kind.kMerge, kind.kParse, kind.kMergePartial, kind.kParsePartial]
    flags += [
        kind.kMergeWithAliasing,
        kind.kParseWithAliasing,
        kind.kMergePartialWithAliasing,
        kind.kParsePartialWithAliasing,
    ]
    assert flags == list(range(8))

    several = kind(3)
    several.position(2).put(full)
    assert (
        several.capacity() == 3
        and several.position(0).getPointer(2) == full != several
        and several.limit(2).limit() == 2
    )
    with raises(IndexError):
        several.position(3)
    pointer_methods(make, tf)


def CounterCell():
    cell = tf.monitoring.CounterCell(2)
    cell.IncrementBy(3)
    assert cell.value() == 5
    pointer_methods(functools.partial(tf.monitoring.CounterCell, 0), tf)


def NegativeLogLikelihoodLoss_Onnx_ver22():
    kind = onnx_cpp.NegativeLogLikelihoodLoss_Onnx_ver22
    null = kind()
    assert (
        null.isNull()
        and null.address() == null.sizeof() == null.capacity() == 0
        and null.equals(kind(onnx_cpp.Pointer(null)))
    )
    schema = onnx_cpp.GetOpSchema(kind)
    assert (schema.Name(), schema.SinceVersion()) == ("NegativeLogLikelihoodLoss", 22)
    with raises(TypeError):
        kind(onnx_cpp.Pointer(schema))


def TensorProtoVector():
    def proto(n):
        made = tf.TensorProto()
        made.set_version_number(n)
        return made

    def numbers(items):
        return [item.version_number() for item in items]

    kind = tf.TensorProtoVector
    assert kind().empty() and kind(2).size() == 2 and numbers(kind(proto(1))) == [1]
    vector = kind(proto(1), proto(2))
    assert vector.push_back(proto(3)) is vector and numbers(vector.get()) == [1, 2, 3] and vector.get(1) == proto(2)
    assert vector.put(0, proto(4)) is vector and vector.pop_back() == proto(3) and numbers(vector) == [4, 2]
    place = vector.insert(vector.begin().increment(), proto(5))
    assert isinstance(place, kind.Iterator) and place.get() == proto(5) and numbers(vector) == [4, 5, 2]
    assert vector.erase(place).increment().equals(vector.end()) and numbers(vector) == [4, 2]
    vector.resize(3)
    assert numbers(vector) == [4, 2, 0] and numbers(vector.put(proto(6))) == [6]
    assert numbers(vector.put(proto(7), proto(8))) == numbers(kind().put(vector)) == [7, 8]
    vector[0].set_tensor_content(b"abc")
    vector[0].add_string_val("text")
    assert (vector[0].tensor_content(), vector[0].string_val(0), vector[0].string_val()[0]) == (
        b"abc",
        b"text",
        b"text",
    )
    vector.clear()
    with raises(IndexError):
        vector.pop_back()
    pointer_methods(kind, tf)


def TrackableObjectGraph():
    made = graph()
    made.mutable_nodes(0).mutable_children(0).set_node_id(4)
    assert made.nodes_size() == made.kNodesFieldNumber == 1 and made.nodes(0).children(0).node_id() == 4
    with raises(IndexError):
        made.nodes(99)
    node = made.add_nodes()
    made.clear_nodes()
    with raises(ValueError):
        node.children_size()
    assert made.nodes_size() == 0
    message_methods(graph, b"\n\x05\n\x03\x12\x01a", "tensorflow.TrackableObjectGraph")


def WaitQueueDoneRequest():
    made = request()
    assert (made.context_id(), made.op_id(0), made.op_id_size(), made.op_id()) == (9, 7, 1, [7])
    assert (made.kContextIdFieldNumber, made.kOpIdFieldNumber) == (1, 2)
    made.clear_op_id()
    made.clear_context_id()
    assert made.ByteSizeLong() == 0
    message_methods(
        request, bytes.fromhex("09 09 00 00 00 00 00 00 00 12 01 07"), "tensorflow.eager.WaitQueueDoneRequest"
    )


page = sys.argv[1]
globals()[page]()
manifest = tomllib.loads(Path(__file__).with_name("manifest.toml").read_text())
bound = next(getattr(scope, page) for scope in (tf, tf.eager, tf.monitoring, onnx_cpp) if hasattr(scope, page))
for group in manifest["pages"][page]:
    for kind, names in manifest["groups"][group].items():
        assert [name for name in names.split() if hasattr(bound, name) == (kind == "5")] == []
