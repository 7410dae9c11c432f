"""Compiles a library's own sources. They come first, because their symbols decide what can be bound."""

import json
from pathlib import Path

from bindwright import resources
from bindwright.compile.commands import compile_command
from bindwright.compile.ninja import NinjaFile, failure
from bindwright.fingerprints import digest, stamp
from bindwright.output import locked, write_if_changed
from bindwright.progress import Progress
from bindwright.project import Project


def compile_sources(project: Project, progress: Progress) -> tuple[list[Path], list[str]]:
    """Return the objects, which are in the cache for every command to use, and the files that were read."""
    if not project.flags.sources:
        return [], []
    folder = resources.cache_folder() / "objects" / digest([*project.flags.sources, *compile_command(project)])
    build, objects = NinjaFile(folder), [folder / f"{digest([source])}.o" for source in project.flags.sources]
    for source, output in zip(project.flags.sources, objects, strict=True):
        command = [*project.toolchain.launcher, *compile_command(project), "-c"]
        if source.suffix == ".c":
            command = [word for word in command if not word.startswith("-std=")] + ["-x", "c"]
        build.compile(source, output.name, command, digest([project.toolchain.identity]))
    with locked(folder):
        # Ninja would miss a file that was swapped for an older one.
        record = folder / "read.json"
        for name, stamps in json.loads(record.read_bytes()).items() if record.exists() else ():
            if any(stamp(path) != was for path, was in stamps.items()):
                (folder / name).unlink(missing_ok=True)
        if not all(path.exists() for path in objects):
            progress.step("Compiling the library's sources")
        if errors := build.run(project.options.jobs, progress, "Compiling the library's sources"):
            raise failure("a source file does not compile", errors, "Fix it, or pass the -I and -D that it needs.")
        read = {}
        for source, path in zip(project.flags.sources, objects, strict=True):
            files = [str(source), *build.files_read(path.name)]
            read[path.name] = {file: stamp(file) for file in (*files, *project.places_looked_in(files))}
        write_if_changed(record, json.dumps(read).encode())
    return objects, [file for files in read.values() for file in files]
