"""Reads one `bindwright.toml`, and finds the line of whatever is wrong with it."""

import re
import tomllib
from pathlib import Path

import msgspec

from bindwright.errors import BindwrightError, suggestion
from bindwright.preset import schema
from bindwright.preset.schema import Library, PresetFile, Rule

_MATCH = re.compile(r"[{,]\s*match\s*=")


def read_file(path: Path) -> tuple[PresetFile, list[str]]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return msgspec.convert(tomllib.loads(text), PresetFile), text.splitlines()
    except UnicodeDecodeError as error:
        raise BindwrightError("the file is not UTF-8", "Save it as UTF-8, as TOML requires.", str(path)) from error
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        where = f"{path}:{line[1] if line else len(text.splitlines())}"
        raise BindwrightError(f"this is not valid TOML: {error}", "Correct the syntax.", where) from error
    except msgspec.ValidationError as error:
        raise _explain_invalid(path, text.splitlines(), str(error)) from error


def _explain_invalid(path: Path, lines: list[str], message: str) -> BindwrightError:
    unknown = re.search(r"unknown field `([^`]*)`", message)
    keys = re.findall(r"\.(\w+)", message.partition(" - at ")[2])
    rule = re.search(r"\$\.rule\[(\d+)\]", message)
    start = line_of_rule(lines, int(rule[1])) if rule else 1
    line = line_of(lines, unknown[1] if unknown else keys[-1] if keys else "", start)
    cure = "docs/presets.md lists the keys and their values."
    if unknown:
        tables = (PresetFile, Library, Rule, schema.ValueRule, schema.Check, schema.Status, schema.Container)
        known = [field.encode_name for table in tables for field in msgspec.structs.fields(table)]
        cure = f"{suggestion(unknown[1], set(known) - {unknown[1]})} {cure}".strip()
    return BindwrightError(message.replace("`$.", "`"), cure, f"{path}:{line}")


def line_of(lines: list[str], key: str, start: int = 1) -> int:
    pattern = re.compile(rf"(?<![\w-]){re.escape(key)}\"?\s*[=.\]]")
    found = (number for number, line in enumerate(lines[start - 1 :], start) if pattern.search(line.partition("#")[0]))
    return next(found, start)


def line_of_rule(lines: list[str], index: int) -> int:
    starts = [number for number, line in enumerate(lines, 1) if re.match(r"\s*\[\[\s*rule\s*\]\]", line)]
    # In `rule = [{ match = ... }, ...]`, each rule is found by the one key that it must have.
    starts = starts or [number for number, line in enumerate(lines, 1) for _ in _MATCH.findall(line.partition("#")[0])]
    return starts[index] if index < len(starts) else line_of(lines, "rule")
