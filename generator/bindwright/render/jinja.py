"""The Jinja environment."""

import json
from functools import cache, partial

import jinja2

from bindwright import resources


def new_environment() -> jinja2.Environment:
    compiled = resources.cache_folder() / "templates"
    compiled.mkdir(parents=True, exist_ok=True)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.TEMPLATES),
        bytecode_cache=jinja2.FileSystemBytecodeCache(str(compiled)),
        undefined=jinja2.StrictUndefined,
        autoescape=jinja2.select_autoescape(["html.j2"]),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"repr": repr, "toml": partial(json.dumps, ensure_ascii=False)}
    return environment


_environment = cache(new_environment)


def render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.j2").render(values)
