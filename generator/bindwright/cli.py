"""The command line."""

import functools
import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import bindwright
from bindwright.isolation import run_isolated

if TYPE_CHECKING:
    from bindwright import Options, Summary
    from bindwright.progress import Progress

_OPTIONS = [
    click.option("--module", metavar="NAME", help="The Python module's name."),
    click.option("-I", "include_dirs", metavar="DIR", multiple=True, help="Look for headers here."),
    click.option("-D", "defines", metavar="NAME[=VALUE]", multiple=True, help="Define a macro."),
    click.option("--flag", "flags", metavar="FLAG", multiple=True, help="A flag that the library is compiled with."),
    click.option("-L", "lib_dirs", metavar="DIR", multiple=True, help="Look for libraries here."),
    click.option("-l", "libraries", metavar="NAME", multiple=True, help="Link this library."),
    click.option("--link-flag", "link_flags", metavar="FLAG", multiple=True, help="A flag or a file to link with."),
    click.option("--source", "sources", metavar="FILE", multiple=True, help="Compile this into the module."),
    click.option("--read", metavar="FILE", multiple=True, help="Learn what functions do from this source file."),
    click.option("--std", metavar="STD", help="The C++ standard.  [default: c++17]"),
    click.option("--pkg-config", metavar="NAME", multiple=True, help="Take a library's flags from pkg-config."),
    click.option("--conda", metavar="SPEC", multiple=True, help="Fetch a library from conda-forge."),
    click.option("--compile-commands", metavar="FILE", help="Take flags from a compile_commands.json."),
    click.option("--only", metavar="CPP_NAME", multiple=True, help="Bind only this, and the types it needs."),
    click.option("--python", metavar="EXE", default=sys.executable, help="Build for this Python."),
    click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Compile this many files at once."),
    click.option("--strict", is_flag=True, help="Fail on any skip that no rule asked for."),
]
_TARGET = click.argument("target", nargs=-1, required=True)


def _out(default: str | None, text: str) -> Callable[[Any], Any]:
    return click.option("--out", type=click.Path(file_okay=False), default=default, show_default=True, help=text)


def _with_options(command: Callable[..., int | None]) -> Callable[..., None]:
    """Give a command the shared options and a progress display, and turn its failures into messages."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        def work() -> int:
            from bindwright.progress import for_stderr

            options = bindwright.Options(**{name: given.pop(name) for name in bindwright.Options.__struct_fields__})
            progress = for_stderr()
            try:
                return command(options=options, progress=progress, **given) or 0
            finally:
                progress.close()

        sys.exit(run_isolated(work))

    for option in reversed(_OPTIONS):
        run = option(run)
    return run


def _summarise(summary: "Summary", progress: "Progress") -> None:
    progress.close()
    for warning in summary.warnings:
        click.echo(f"warning: {warning}", err=True)
    click.echo(f"{summary.module}: {summary.bound} declarations bound, {summary.skipped} skipped")
    click.echo(f"  package  {summary.package}\n  report   {summary.package}/report.json")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(bindwright.__version__, prog_name="bindwright")
def main() -> None:
    """Make a Python module from C++ headers.

    A TARGET is one or more headers, a bindwright.toml or its folder, or a bundled preset:
    example, onnx or tensorflow. CXX, CXXFLAGS, LDFLAGS and CXX_LAUNCHER are honoured.
    """


@main.command()
@_TARGET
@_out("build", "The folder to import the module from.")
@_with_options
def build(target: tuple[str, ...], out: str, options: "Options", progress: "Progress") -> None:
    """Generate, compile and link a module."""
    summary = bindwright.build(target, out, options, progress)
    _summarise(summary, progress)
    click.echo(f"  import   PYTHONPATH={shlex.quote(out)} {shlex.quote(options.python)} -c 'import {summary.module}'")


@main.command()
@_TARGET
@_out("generated", "The folder to write to.")
@_with_options
def generate(target: tuple[str, ...], out: str, options: "Options", progress: "Progress") -> None:
    """Write the C++ sources, stubs and report only."""
    _summarise(bindwright.generate(target, out, options, progress), progress)


@main.command()
@click.argument("target", nargs=-1)
@_out(None, "The folder that `generate` wrote.")
@_with_options
def check(target: tuple[str, ...], out: str | None, options: "Options", progress: "Progress") -> int:
    """Regenerate, and fail with a diff if the result is not what is in the folder.

    With no TARGET, each preset in headers/ is compared with its folder in generated/.
    """
    from bindwright.checking import pairs_to_check

    stale = False
    for one, folder in pairs_to_check(target, out):
        difference = bindwright.check(one, folder, options, progress)
        progress.close()
        cure = f"Run `bindwright generate {shlex.join(one)} --out {shlex.quote(folder)}`."
        click.echo(f"{difference}\n{folder} is out of date. {cure}" if difference else f"{folder} is up to date")
        stale |= bool(difference)
    return stale


@main.command()
@click.argument("words", nargs=-1, required=True, metavar="TARGET... NAME")
@click.option("--unknown", is_flag=True, help="In place of NAME: every function whose contract has an open question.")
@_with_options
def explain(words: tuple[str, ...], unknown: bool, options: "Options", progress: "Progress") -> None:
    """Say how a C++ NAME is bound and with what contract, or why it is not."""
    target, name = (words, None) if unknown else (words[:-1], words[-1])
    if not target:
        raise click.UsageError("Give a TARGET, and then a NAME or --unknown.")
    text = bindwright.explain(target, name, options, progress, unknown=unknown)
    progress.close()
    click.echo(text)


@main.command()
@click.argument("header", nargs=-1, required=True)
@_out(".", "The project's folder.")
@_with_options
def init(header: tuple[str, ...], out: str, options: "Options", progress: "Progress") -> None:
    """Write a bindwright.toml and pyproject.toml that `pip install .` builds."""
    for path in bindwright.init(header, out, options):
        click.echo(f"wrote {path}")


@main.command()
@_TARGET
@_out("dist", "The folder to put the wheel in.")
@_with_options
def wheel(target: tuple[str, ...], out: str, options: "Options", progress: "Progress") -> None:
    """Build an installable wheel."""
    path = bindwright.wheel(target, out, options, progress)
    progress.close()
    click.echo(f"wrote {path}")


@main.command()
def schema() -> None:
    """Print the JSON Schema of bindwright.toml."""
    import msgspec

    from bindwright.preset.schema import PresetFile

    click.echo(msgspec.json.format(msgspec.json.encode(msgspec.json.schema(PresetFile))))


@main.command(hidden=True, context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True)
def record(command: tuple[str, ...]) -> None:
    """For the CMake function: note the flags of a compiler's command, and run it."""
    from bindwright.shipping import recording

    if "-o" not in command[:-1]:
        raise click.UsageError("Give a compiler's command, with -o.")
    recording.record(command, Path.cwd())
    os.execvp(command[0], command)


@main.command("cmake-dir")
def cmake_dir() -> None:
    """Print the folder in which CMake finds the package bindwright."""
    click.echo(Path(__file__).parent / "shipping" / "cmake")
