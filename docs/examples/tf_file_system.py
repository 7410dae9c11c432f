"""Write a file system in Python, and have TensorFlow keep a file of records in it. Usage: tf_file_system.py FILE

It copies the file to a real one at the end.
"""

import sys

import tensorflow_cpp as tf


# A type checker wants every overload of a method overridden, though C++ calls only one.
class Reading(tf.ReadableFile):
    def __init__(self, content: bytearray) -> None:
        super().__init__()
        self.content = content

    def Read(self, offset: int, n: int) -> bytes:  # type: ignore[override]
        return bytes(self.content[offset : offset + n])


class Writing(tf.WritableFile):
    def __init__(self, content: bytearray) -> None:
        super().__init__()
        self.content = content

    def Append(self, data: bytes) -> None:  # type: ignore[override]
        self.content += data

    def Close(self) -> None:
        pass

    Flush = Sync = Close


class Memory(tf.FileSystem):
    """What it does not override fails with the code UNIMPLEMENTED."""

    def __init__(self) -> None:
        super().__init__()
        self.files: dict[str, bytearray] = {}

    def FileExists(self, name: str) -> None:
        if name not in self.files:
            raise FileNotFoundError(name)

    def GetChildren(self, folder: str) -> list[str]:
        return sorted(name.removeprefix(f"{folder}/") for name in self.files if name.startswith(f"{folder}/"))

    def GetFileSize(self, name: str) -> int:  # type: ignore[override]
        self.FileExists(name)
        return len(self.files[name])

    def NewRandomAccessFile(self, name: str) -> tf.RandomAccessFile:
        self.FileExists(name)
        return Reading(self.files[name])

    def NewWritableFile(self, name: str) -> tf.WritableFile:
        self.files[name] = bytearray()
        return Writing(self.files[name])


env = tf.Env.Default()
env.RegisterFileSystem("memory", Memory())
with env.NewWritableFile("memory://data/words") as file, tf.io.RecordWriter(file) as writer:
    for word in b"one", b"two", b"\xff":
        writer.WriteRecord(word)

assert env.GetChildren("memory://data") == ["words"]
print(list(tf.io.RecordReader(env.NewRandomAccessFile("memory://data/words"))))
try:
    env.NewRandomAccessFile("memory://data/numbers")
except tf.StatusError as error:
    print(error.code.name)
env.CopyFile("memory://data/words", sys.argv[1])
