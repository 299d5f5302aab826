"""Renders templates, and writes files without replacing any."""

import json
import shlex
from functools import cache
from pathlib import Path

import jinja2

from grader.errors import GraderError

Files = dict[str, bytes]  # by relative POSIX path


def render(template: str, **values: object) -> bytes:
    return _environment().get_template(f"{template}.j2").render(values).encode()


@cache
def _environment() -> jinja2.Environment:
    """No template is HTML. Each quotes a value with the filter for its own language."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.handout"),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        shell=shlex.quote,
        literal=lambda text: json.dumps(text, ensure_ascii=False),  # C, C++, Java and Python
        matlab=lambda text: "'" + text.replace("'", "''") + "'",
    )
    return environment


def inside(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def write_new(folder: Path, files: Files) -> None:
    """Writes nothing if a file would change. One that is already as wanted is left alone."""
    wanted = {folder / name: data for name, data in files.items()}
    try:
        # On Windows, a name from an archive could hold a drive or a backslash.
        if any(
            not path.is_relative_to(folder) or ".." in path.parts[len(folder.parts) :]
            for path in wanted
        ):
            raise GraderError(f"Nothing was written, because a name would lead out of {folder}.")
        there = {path for path in wanted if path.exists() or path.is_symlink()}
        if clashes := sorted(p for p in there if not p.is_file() or p.read_bytes() != wanted[p]):
            raise GraderError(
                "Nothing was written, because this would overwrite "
                f"{', '.join(map(str, clashes))}. Move what is there, or name another place."
            )
        for path in wanted:
            path.parent.mkdir(parents=True, exist_ok=True)
        for path in wanted.keys() - there:
            with path.open("xb") as file:
                file.write(wanted[path])
    except OSError as error:
        raise GraderError(f"{error.filename or folder}: {error.strerror}") from error
