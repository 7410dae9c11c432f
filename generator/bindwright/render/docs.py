"""Docstrings and signatures, as the data that a built module reads when it is asked for them."""

import json
import re
import textwrap

from bindwright.plan.tables import ROOT, Plan

_SECTIONS = {
    "param": "Args",
    "tparam": "Template arguments",
    "throw": "Raises",
    "throws": "Raises",
    "exception": "Raises",
    "retval": "Returns",
}
_LABELS = {"return": "Returns", "returns": "Returns", "result": "Returns", "see": "See also", "sa": "See also"}
_LABELS |= {
    word: word.capitalize() for word in ("note", "warning", "deprecated", "pre", "post", "since", "remark", "remarks")
}
_COMMAND = re.compile(r"\s*[@\\](\w+)(?:\s*\[[\w, ]*\])?(?:\s+|$)(.*)")


def readable(doc: str) -> str:
    """Turn Doxygen markup into plain text."""
    if "@" not in doc and "\\" not in doc:
        return textwrap.dedent(doc)
    lines, section = [], ""
    for line in re.sub(r"(?<![\w\\])[@\\](?:[cpab]|ref|em?) +([\w:()]*[\w)])", r"`\1`", doc).splitlines():
        command = _COMMAND.fullmatch(line)
        word, rest = command.groups() if command else ("", "")
        if word in _SECTIONS:
            lines += ["", f"{_SECTIONS[word]}:"] * (section != _SECTIONS[word])
            name, _, text = rest.partition(" ")
            section = _SECTIONS[word]
            lines.append(f"    {name}: {text.strip()}")
        elif word in _LABELS:
            section = _LABELS[word]
            lines += ["", f"{section}:", f"    {rest}"]
        elif word in ("brief", "short", "details", "code", "endcode", "verbatim", "endverbatim"):
            section = ""
            lines.append(rest)
        else:
            section = section if line.strip() else ""
            lines.append(f"        {line.strip()}" if section else line)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def plain(annotation: str) -> str:
    return annotation.replace("@.", "").replace("@", "").replace("| Maybe", "| None")


def documentation(plan: Plan) -> str:
    """Map "Class" to its doc, and "Class name" to [doc, parameters, result] for each overload."""
    data: dict[str, object] = {}
    for table in plan.tables:
        if table.doc:
            data[table.key] = readable(table.doc)
        members: dict[str, list[object]] = {}
        has_constructor = any(entry.name == "__init__" for entry in table.entries)
        for entry in table.entries:
            if (
                entry.signature
                and entry.thunk
                and not (entry.name == "subclass" and entry.verb == "init" and has_constructor)
            ):
                parameters = [(p.name, plain(p.annotation), p.default) for p in entry.signature.parameters]
                name = "__init__" if entry.verb == "init" else entry.name
                members.setdefault(f"{table.key or ROOT} {name}", []).append(
                    [readable(entry.doc), parameters, plain(entry.signature.returns), entry.verb]
                )
        data |= members
    return json.dumps(data, separators=(",", ":"))
