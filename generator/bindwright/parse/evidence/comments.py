"""What does a function's comment say? Only Doxygen's directions and a few stock sentences are understood.

A wrong reading could free an object twice, so a sentence counts only if it is clear which value it is about.
"""

import re
from collections.abc import Callable, Iterator

from bindwright.evidence import Claim, Of
from bindwright.model import Function, Kind, Type

_SECTION = re.compile(r"(?=[@\\](?:param|returns?|retval|note|warning|see|sa|since|throws?|pre|post)\b)|\n\s*\n")
_PARAMETER = re.compile(r"[@\\]param\s*(?:\[([a-z, ]+)\])?\s+(\w+(?:,\w+)*)\s*(?:\[([a-z, ]+)\])?")
_SENTENCE_END = re.compile(r"(?<=[.;!])\s+|,\s+but\s+")
_DIRECTIONS = {"in": "in", "out": "out", "in,out": "inout", "out,in": "inout", "inout": "inout"}
_AN_ARRAY = re.compile(r"(?i)\b(arrays?|buffers?|vectors?|matrix|list of|elements|entries|values|bytes)\b")

_CALLER = r"\b(?:callers?|you|user|client)"
_OBLIGED = r"(?:should|must|has to|have to|needs? to|(?:is|are) (?:responsible|expected) (?:for|to))"
_FREE = r"(?:free|delet|releas|destroy|deallocat)\w*"
_CALLER_OWNS = re.compile(
    rf"(?i){_CALLER} {_OBLIGED} (?:\w+ly )?{_FREE}|{_CALLER} (?:takes|assumes|gets|receives) (?:the )?ownership"
    rf"|{_CALLER} owns\b(?! no)|ownership .*\b(?:transferred|passed|passes) to the caller"
    rf"|{_OBLIGED} be {_FREE} (?:by|with|using|via)\b|^{_FREE} (?:it |this |the result )?(?:with|using)\b"
)
_DELETER = re.compile(
    rf"(?i){_FREE}\b.*?\b(?:with|using|via|by calling|by a call to|by)\s+(?:calling |an? call to )?(?:[@\\]\w+ )?"
    r"[`#]?(?!the\b|caller|user|you\b)(delete ?\[\]|[A-Za-z_][\w:]*)"
)
_LEAVES_OWNERSHIP = re.compile(r"(?i)(?:not|n't|never) (?:take|assume|transfer)s? (?:the )?ownership|not owned\b")
_TAKES_OWNERSHIP = re.compile(r"(?i)\b(?:takes?|assumes?) (?:over )?(?:the )?ownership")
_CALLER_TAKES = re.compile(rf"(?i){_CALLER} (?:\w+ )?(?:take|assume)")
_OUTLIVES = re.compile(r"(?i)(?:must|should|has to|needs to) (?:outlive|(?:remain|stay) (?:alive|live|valid))")
_ONLY_FOR_THE_CALL = re.compile(r"(?i)(?:duration of|during|until) (?:this|the) (?:call|function)")
_NULL = r"(?:a )?[`%]?(?:null|nullptr)\b"
_MAY_BE_NULL = re.compile(rf"(?i)\b(?:may|can) be {_NULL}")
_NOT_NULL = re.compile(rf"(?i)\b(?:(?:must|may|can|should) ?not|must never) be {_NULL}|must be non-?null")
_THE_RESULT = re.compile(r"(?i)\b(?:result|return\w*)\b")
_A_REFERENCE = re.compile(r"(?i)\b(?:un)?ref(?:s|erences?|count\w*)?\b")
_DOUBT = re.compile(r"(?i)\b(?:not|never|no|unless|if|otherwise|only|except|either)\b|n't")
_WORTH_READING = re.compile(r"(?i)[@\\]param|own|null|free|delet|releas|destroy|dealloc|outlive|remain|stay")


def read_comment(function: Function) -> Iterator[Claim]:
    if not _WORTH_READING.search(function.doc):
        return
    positions = {parameter.name: at for at, parameter in enumerate(function.parameters) if parameter.name}
    for section in (" ".join(text.split()) for text in _SECTION.split(function.doc)):
        for about in _subjects(section, positions):
            yield from _direction(section, about)
            for sentence in _SENTENCE_END.split(section):
                named = [at for name, at in positions.items() if _names(sentence, name)]
                yield from _Sentence(function, sentence, about, named).claims()


def _subjects(section: str, positions: dict[str, int]) -> list[Of | None]:
    """Return what a section is about, or [None] if it has no such heading."""
    if heading := _PARAMETER.match(section):
        return [positions[name] for name in heading[2].split(",") if name in positions]
    return ["result" if section.startswith(("@return", "\\return")) else None]


def _direction(section: str, about: Of | None) -> Iterator[Claim]:
    heading = _PARAMETER.match(section)
    if heading is None or about is None:
        return
    if direction := _DIRECTIONS.get((heading[1] or heading[3] or "").replace(" ", "")):
        yield Claim(about, "direction", direction, section)
        if _AN_ARRAY.search(section, heading.end()):
            yield Claim(about, "array", True, section)


def _names(sentence: str, name: str) -> bool:
    """The article "a" does not name a parameter, unless it is marked up as code."""
    mark = r"(?:[`*@\"'|]|[@\\][pa] )" if len(name) == 1 else r"\b"
    return re.search(rf"{mark}{re.escape(name)}\b", sentence) is not None


def _is_pointer(type: Type) -> bool:
    return type.kind is Kind.POINTER


def _is_object_pointer(type: Type) -> bool:
    return _is_pointer(type) and type.target.kind is Kind.RECORD


def _is_pointer_output(type: Type) -> bool:
    return type.kind in (Kind.POINTER, Kind.REFERENCE) and _is_pointer(type.target) and not type.target.const


def _is_indirect(type: Type) -> bool:
    return _is_pointer(type) or type.is_reference or type.kind is Kind.RECORD


class _Sentence:
    def __init__(self, function: Function, text: str, section: Of | None, named: list[int]) -> None:
        self._function, self._text, self._section, self._named = function, text, section, named

    def claims(self) -> Iterator[Claim]:
        text = self._text
        if _LEAVES_OWNERSHIP.search(text):
            if not re.search(rf"(?i){_CALLER} (?:do|will)", text):
                yield from self._about_parameters(_is_object_pointer, "may_take", False)
        elif _CALLER_OWNS.search(text):
            yield from self._caller_owns()
        elif _TAKES_OWNERSHIP.search(text) and self._section != "result" and not _CALLER_TAKES.search(text):
            key = "may_take" if _DOUBT.search(text) or _A_REFERENCE.search(text) else "consumed"
            yield from self._about_parameters(_is_object_pointer, key, True)
        if _OUTLIVES.search(text) and not _ONLY_FOR_THE_CALL.search(text):
            yield from self._about_parameters(_is_indirect, "keep", True)
        if _MAY_BE_NULL.search(text) and (self._named or self._section is not None):
            yield from self._about_parameters(_is_pointer, "nullable", True)
        elif _NOT_NULL.search(text) and not re.search(r"(?i)\b(?:if|unless|when|both|or)\b", text):
            yield from self._about_parameters(_is_pointer, "nullable", False)

    def _parameters(self, fits: Callable[[Type], bool]) -> list[int]:
        """Return the parameter whose section this is, or else those that it names, or else the only one that fits."""
        fitting = [at for at, parameter in enumerate(self._function.parameters) if fits(parameter.type)]
        if self._section is not None:
            return [at for at in fitting if at == self._section]
        if self._named:
            return [at for at in fitting if at in self._named]
        is_about_result = _THE_RESULT.search(self._text) and fits is not _is_pointer_output
        return fitting if len(fitting) == 1 and not is_about_result else []

    def _about_parameters(self, fits: Callable[[Type], bool], key: str, value: bool) -> Iterator[Claim]:
        return (Claim(at, key, value, self._text) for at in self._parameters(fits))

    def _caller_owns(self) -> Iterator[Claim]:
        # "If it is not null" is no real doubt, as a null is never freed.
        if _DOUBT.search(re.sub(r"(?i)no longer|if (?:it is )?(?:not |non-?)null", "", self._text)):
            return
        outputs = self._parameters(_is_pointer_output)
        is_about_result = self._section in (None, "result") and _is_pointer(self._function.result)
        if self._section is None and self._named and not _THE_RESULT.search(self._text):
            is_about_result = False  # it tells the caller to free an argument
        subjects: list[Of] = ["result"] if is_about_result and not (outputs and self._named) else [*outputs]
        named = _DELETER.search(self._text)
        if not named and _A_REFERENCE.search(self._text):
            return  # the caller owns one reference, and others may hold the object too
        for subject in subjects:
            if named and named[1] != "delete":
                yield Claim(subject, "deleter", named[1].replace(" ", ""), self._text)
            else:
                yield Claim(subject, "owned", True, self._text)
