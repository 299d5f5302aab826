"""The part of the file system that a student's program may read."""

import os
import site
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from grader.sandbox.toolchain import SYSTEM, numpy_folder

OUR_PACKAGES = ("grader", "reference")
_SETTINGS = ("alternatives", "ld.so.cache")
_TOOL_SETTINGS = ("java*", "crypto-policies", "octave*", "fonts")
_CLONES = (Path("/usr/src"), Path("/usr/local/src"))  # where images keep what they were built from
# An installation's other folders can hold anything: conda's `envs`, cargo's credentials.
_PARTS = ("bin", "conf", "include", "lib", "lib64", "libexec", "share", "pyvenv.cfg", "*-linux-gnu")


class View(NamedTuple):
    """Real paths. Where one lies inside another, the inner one decides."""

    shown: tuple[Path, ...]
    hidden: tuple[Path, ...]  # only those inside something shown
    links: tuple[Path, ...]  # symbolic links that lead to what is shown, from outside it


@cache
def view(private: tuple[Path, ...], tools: tuple[Path, ...]) -> View:
    """The system's programs, Python and `tools`, without `private` or the grader itself."""
    prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
    prefixes |= {tool.resolve().parent.parent for tool in tools}
    installed = [path for prefix in prefixes for path in _parts(prefix)]
    # Each path shown costs bubblewrap a mount on every run.
    patterns = list(_SETTINGS)
    if any(tool.name not in ("gcc", "g++") for tool in tools):
        patterns += _TOOL_SETTINGS
    if sys.base_prefix == "/usr":
        patterns.append("python3*")
    settings = [path for pattern in patterns for path in Path("/etc").glob(pattern)]
    wanted = [*SYSTEM, *settings, *installed, *site_folders(), Path(sys.executable)]
    wanted = [path for path in wanted if path.exists()]

    secrets = [*private, Path(os.path.expanduser("~")), Path(tempfile.gettempdir())]
    secrets += [*_our_code(prefixes), *(folder for folder in _CLONES if any(folder.glob("*")))]
    visible = {path.resolve(): True for path in wanted}
    # Some service accounts have /bin or /usr/sbin for a home.
    visible |= {path.resolve(): False for path in secrets if not _holds_programs(path.resolve())}

    def inherits(path: Path) -> bool:
        return next((visible[parent] for parent in path.parents if parent in visible), False)

    changes = sorted(path for path in visible if visible[path] != inherits(path))
    links = {link for path in wanted for link in _links(path) if not inherits(link)}
    return View(
        shown=tuple(path for path in changes if visible[path]),
        hidden=tuple(path for path in changes if not visible[path]),
        links=tuple(sorted(links)),
    )


def site_folders() -> list[Path]:
    """Where Python's packages are; NumPy may have been installed with `--user`."""
    return [*map(Path, site.getsitepackages()), numpy_folder().parent]


def _parts(prefix: Path) -> set[Path]:
    """What programs need of an installation: the whole folder, if it holds nothing else."""
    parts = {path for part in _PARTS for path in prefix.glob(part)}
    return {prefix, *parts} if parts == set(prefix.glob("*")) else parts


def _holds_programs(path: Path) -> bool:
    return path in (Path("/usr/bin"), Path("/usr/sbin"), *SYSTEM)


def _our_code(prefixes: set[Path]) -> Iterator[Path]:
    """This copy of the grader, the clone that it runs from, and copies in other Pythons."""
    folders = set(site_folders())
    for prefix in (*prefixes, Path("/usr"), Path("/usr/local")):
        folders.update(prefix.glob("lib*/python3*/*-packages"))
    for name in OUR_PACKAGES:
        yield from (folder / name for folder in folders if (folder / name).exists())
        spec = find_spec(name)
        for package in map(Path, (spec and spec.submodule_search_locations) or ()):
            is_clone = package.parent not in folders and any(package.parent.glob("*.toml"))
            yield package.parent if is_clone else package


def _links(path: Path) -> Iterator[Path]:
    """Every symbolic link that is followed on the way to `path`."""
    for step in (path, *path.parents):
        if step.is_symlink():
            link = step.parent.resolve() / step.name
            yield link
            yield from _links(link.parent / link.readlink())
