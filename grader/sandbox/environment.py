"""The environment of a student's program: the same on every machine, and nothing of the user's."""

import os
import shlex
import site
import sys
from collections.abc import Mapping
from pathlib import Path

from grader.sandbox.limits import Limits
from grader.sandbox.scratch import Scratch, write
from grader.sandbox.toolchain import PYTHON_NAMES, numpy_folder

ABSENT = "absent.py"  # stands in for a package that is hidden
_FIXED = {
    "LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
    "TZ": "UTC",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "Agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "ASAN_OPTIONS": "detect_leaks=0",  # the leak check needs ptrace
}


def furnish(scratch: Scratch, tools: Mapping[str, Path], limits: Limits) -> dict[str, str]:
    """Put Python and `tools` on the program's PATH, and return its environment."""
    # The JVM sizes its heap and its thread pools by the machine unless it is told otherwise.
    java = (
        f"-Xmx{max(limits.memory_mb * 3 // 4, 8)}m -XX:ActiveProcessorCount=1 -XX:-UsePerfData "
        f'-XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8 "-Djava.io.tmpdir={scratch.temp}"'
    )
    environment = {**_FIXED, "JAVA_TOOL_OPTIONS": java}
    environment |= dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), str(scratch.temp))
    if str(numpy_folder().parent) not in site.getsitepackages():
        environment["PYTHONPATH"] = str(numpy_folder().parent)
    libraries = os.path.join(sys.base_prefix, "lib")
    if libraries in os.environ.get("LD_LIBRARY_PATH", "").split(":"):  # a Python that was moved
        environment["LD_LIBRARY_PATH"] = libraries
    if octave := tools.get("octave-cli"):
        prefix = octave.resolve().parent.parent
        if (prefix / "conda-meta").exists():  # as `conda activate` would
            environment["OCTAVE_HOME"] = str(prefix)
    if sys.platform == "win32":
        return environment | {name: os.environ.get(name, "") for name in ("PATH", "SYSTEMROOT")}

    for name in PYTHON_NAMES:  # through a link, Python would not find its virtual environment
        write(scratch.bin / name, f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'.encode())
    write(scratch.bin / ABSENT, b'raise ModuleNotFoundError(f"No module named {__name__!r}")\n')
    for name, tool in tools.items():
        (scratch.bin / Path(name).name).symlink_to(tool.resolve())
    beside_tools = dict.fromkeys(str(tool.resolve().parent) for tool in tools.values())
    path = [str(scratch.bin), *beside_tools, "/usr/local/bin", "/usr/bin", "/bin"]
    return environment | {"PATH": ":".join(path)}
