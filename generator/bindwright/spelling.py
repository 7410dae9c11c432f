"""Taking C++ spellings apart, and making new ones."""

import re


def split_arguments(text: str) -> list[str]:
    """Split at the commas that are outside all brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<(") - (character in ">)")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def last_arguments(name: str) -> str:
    """Return `B<C>, D` for `X<A>::Y<B<C>, D>`."""
    depth = 0
    for index in range(len(name) - 1, -1, -1):
        depth += (name[index] == ">") - (name[index] == "<")
        if not depth:
            return name[index + 1 : -1]
    return ""


def cpp_string(text: str) -> str:
    escaped = (chr(b) if 32 <= b < 127 and chr(b) not in '"\\?' else f"\\{b:03o}" for b in text.encode())
    return f'"{text}"' if text.isascii() and not re.search(r'["\\?\0-\37]', text) else f'"{"".join(escaped)}"'


def with_arguments(name: str, arguments: str) -> str:
    """Return `Box_int_Item` for `Box` and `<int, ns::Item>`."""
    return "_".join([name, *re.findall(r"(\w+)(?![\w:])", arguments)])
