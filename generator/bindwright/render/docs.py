"""Docstrings and signatures, as the data that a built module reads when it is asked for them."""

import json
import re
import textwrap

from bindwright.plan.calls.notes import on_refusals
from bindwright.plan.data.rows import CONSTRUCTORS
from bindwright.plan.data.tables import Plan
from bindwright.render.annotations import plain, subscript_of
from bindwright.vocabulary import Verb, word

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
    tag: tag.capitalize() for tag in ("note", "warning", "deprecated", "pre", "post", "since", "remark", "remarks")
}
_COMMAND = re.compile(r"\s*[@\\](\w+)(?:\s*\[[\w, ]*\])?(?:\s+|$)(.*)")


def readable(doc: str) -> str:
    """Turn Doxygen markup into plain text."""
    if "@" not in doc and "\\" not in doc:
        return textwrap.dedent(doc)
    lines, section = [], ""
    for line in re.sub(r"(?<![\w\\])[@\\](?:[cpab]|ref|em?) +([\w:()]*[\w)])", r"`\1`", doc).splitlines():
        command = _COMMAND.fullmatch(line)
        tag, rest = command.groups() if command else ("", "")
        if tag in _SECTIONS:
            lines += ["", f"{_SECTIONS[tag]}:"] * (section != _SECTIONS[tag])
            name, _, text = rest.partition(" ")
            section = _SECTIONS[tag]
            lines.append(f"    {name}: {text.strip()}")
        elif tag in _LABELS:
            section = _LABELS[tag]
            lines += ["", f"{section}:", f"    {rest}"]
        elif tag in ("brief", "short", "details", "code", "endcode", "verbatim", "endverbatim"):
            section = ""
            lines.append(rest)
        else:
            section = section if line.strip() else ""
            lines.append(f"        {line.strip()}" if section else line)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def documentation(plan: Plan) -> str:
    """Map "Class" to its doc, and "Class name" to [doc, parameters, result, verb] for each overload.

    "Class name notes" has what an error says of the inferred facts that may have caused it.
    """
    docs = {table.key: readable(table.doc) for table in plan.tables if table.doc}
    members: dict[str, list[object]] = {}
    for table in plan.tables:
        rows = table.call_rows
        has_constructor = any(row.verb is Verb.INIT for row in rows)
        for row in rows:
            if not row.is_shown:
                members.setdefault(f"{table.key} {row.name}", []).append(None)  # the runtime knows each by its position
            elif isinstance(row.verb, Verb) and not (row.verb is Verb.INIT_SUBCLASS and has_constructor):
                parameters = [(one.name, plain(one.annotation), one.default) for one in row.python_parameters]
                verb = word(Verb.INIT if row.verb in CONSTRUCTORS else row.verb) + f" {subscript_of(row)}".rstrip()
                described = [readable(row.doc), parameters, plain(row.returns), verb]
                members.setdefault(f"{table.key} {row.name}", []).append(described)
                if row.contract and (found := on_refusals(row.contract)):
                    members.setdefault(f"{table.key} {row.name} notes", []).extend(found)
    return json.dumps(docs | members, separators=(",", ":"))
