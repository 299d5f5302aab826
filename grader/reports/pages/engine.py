"""The templates, set up so that every value put into them stays text."""

from base64 import b64encode
from decimal import Decimal
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from grader.reports.pages.names import page_path
from grader.reports.text import mark, place, plural, printable
from grader.results import figure

_STATUS_WORDS = {"pass": "passed", "fail": "failed", "skip": "skipped", "review": "in review"}


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def data_url(kind: str, data: bytes) -> Markup:
    return Markup(f"data:{kind};base64,{b64encode(data).decode()}")


def _shown(value: object) -> object:
    """Runs before escaping, which leaves control characters and direction overrides alone."""
    if type(value) is str and not value.isprintable():
        return "\n".join(map(printable, value.replace("\r\n", "\n").split("\n")))
    return figure(value) if isinstance(value, Decimal) else value


@cache
def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _script_source(name: str) -> Markup:
    """How a content security policy allows this one script."""
    return Markup(f"'sha256-{b64encode(sha256(_asset(name).encode()).digest()).decode()}'")


def _download(text: str) -> Markup:
    return data_url("application/octet-stream", text.encode(errors="backslashreplace"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(asset=_asset, script_source=_script_source, words=_STATUS_WORDS)
    environment.filters.update(
        download=_download, mark=mark, page=page_path, place=place, plural=plural
    )
    return environment
