"""Times every command and format beside the pytest baseline and the import floor.

    python -m benchmarks.speed [SECTION...]

Commands that are compared run in turns, as fresh processes, and each figure is a median.
"""

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from functools import cache, partial
from pathlib import Path

from benchmarks.classes import honest, random_networks, write_class
from grader.diagnosis.similarity import find_similar
from grader.plugins import module_names
from reference.files import format_weights
from tests.packing import PACKINGS, read_class
from tests.turnins import ROOT, SAMPLES

GRADE, BP = (Path(sys.executable).with_name(name) for name in ("grade", "bp"))
FLOOR = [sys.executable, "-c", "import numpy, click, rich.console, rich.table"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider"]
# As the last step of a command: its peak memory, which a fork of this large process would hide.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"
)
CLASSROOM = ("CLASSROOM", "ASSIGNMENT", "COMMIT_URL", "RELEASE_URL", "REVIEW_URL")
FORMATS = module_names("grader.reports.formats")
WORK = tempfile.TemporaryDirectory()


def path(name):
    return Path(WORK.name, name)


@cache
def class_of(count):
    """Nine in ten are right. The others have an untrained network, or commas in a file."""
    students = honest(count, seed=count, rmse=0.02)
    for index, untrained in enumerate(random_networks(count // 10, count, 1)):
        commas = format_weights(students[10 * index]["or"]).replace(" ", ",")
        students[10 * index] |= {"or": commas} if index % 2 else {"xor": untrained["xor"]}
    # C programs, so that the programs' own time does not hide ours.
    source = (SAMPLES / "dora-float" / "hw5" / "bp.c").read_text()
    return write_class(path(f"class{count}"), students, {"bp.c": f"{source}/* a copy */\n"})


def seconds(command, cold=(), **environment):
    for folder in cold:
        shutil.rmtree(folder, ignore_errors=True)
    environment = os.environ | {"XDG_CACHE_HOME": str(path("cache"))} | environment
    started = time.perf_counter()
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, check=False)
    if done.returncode not in (0, 1, 3) or b"Traceback" in done.stderr:
        raise SystemExit(f"{command} failed: {done.stderr.decode()}")
    return time.perf_counter() - started


def compare(title, rounds, commands, **settings):
    """Prints each command's time and its ratio to the first's. A warm-up round is left out."""
    times = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, command in commands.items():
            times[name].append(seconds(command, **settings))
    medians = {name: statistics.median(each[1:]) for name, each in times.items()}
    print(f"\n{title}")
    first = next(iter(medians.values()))
    for name, median in medians.items():
        ratio = f"{median / first:6.2f}x" if median >= first else f"{first / median:6.1f}x faster"
        print(f"  {name:<28}{median:8.3f} s {ratio}")
    sys.stdout.flush()


def one():
    turnin = class_of(300) / "s0001" / "hw5"
    grade = [GRADE, turnin, "--no-run"]
    commands = {"import floor": FLOOR} | {name: [*grade, "--format", name] for name in FORMATS}
    commands |= {
        "--out": [*grade, "--out", path("out1")],
        "with its program, regrade": [GRADE, turnin],
        "grade check": [GRADE, "check", turnin / "tc.wts"],
        "grade explain": [GRADE, "explain", "updated-w2"],
        "bp, 100 epochs of XOR": [BP, "-p", "fixtures/xor.pat", "-H", "2", "-e", "100"],
    }
    platform = dict.fromkeys(CLASSROOM, "x") | {"SUBMISSION_TAG": "submit/1"}
    compare("One turn-in, warm cache", 21, commands, **platform)
    zipped = [GRADE, "gradescope", path("new/a.zip"), "--install", "git+https://example.edu/g.git"]
    commands = {"import floor": FLOOR, "cold cache": grade, "grade gradescope": zipped}
    commands["grade init"] = [GRADE, "init", path("new")]
    compare("From nothing", 5, commands, cold=[path("cache"), path("new")])


def classes():
    for count, rounds in ((300, 5), (3000, 2)):
        folder = class_of(count)
        grade = [GRADE, folder, "--no-run"]
        packed = path(f"packed{count}")
        packed.mkdir()
        canvas, _ = PACKINGS["canvas-zipped"](read_class(folder), packed)
        commands = {"pytest baseline": [*PYTEST, "benchmarks/baseline.py"]}
        for name in sorted(set(FORMATS) - {"gradescope", "classroom50"}):  # Those hold one.
            commands[name] = [*grade, "--format", name]
        commands["table, from a Canvas zip"] = [GRADE, canvas, "--no-run"]
        commands["table and --out"] = [*grade, "--out", path("out")]
        settings = {"CLASS": str(folder), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        compare(f"{count:,} students, --no-run", rounds, commands, cold=[path("out")], **settings)
        for name in ("json", "table"):
            peak = subprocess.check_output([sys.executable, "-c", PEAK, *commands[name]])
            print(f"  peak memory as {name}: {int(peak)} MB")


def copies():
    print("\nThe search for copied weights")
    for count in (300, 1000, 3000):
        students = dict(zip(map(str, range(count)), honest(count, count, 0.02), strict=True))
        best = min(timeit.repeat(partial(find_similar, students, {}), number=1, repeat=3))
        print(f"  {count:>5,} students: {best * 1000:.0f} ms")


def bare_seconds(turnin, at_once):
    """A build and the six runs with no grader, with this many going on side by side."""
    xor = f"./bp -p {ROOT}/fixtures/xor.pat -H 2 -o end.wts -e"
    runs = "; ".join(f"{xor} {epochs}" for epochs in (0, 8, 2, 1, 600, 3000))
    loop = f"for i in $(seq 100); do gcc -fcommon -o bp bp.c -lm; {runs}; done"
    folders = [shutil.copytree(turnin, path(f"b{n}"), dirs_exist_ok=True) for n in range(at_once)]
    return seconds(["sh", "-c", "".join(f"(cd {f}; {loop}) & " for f in folders) + "wait"]) / 100


def programs():
    folder, cores = class_of(300), len(os.sched_getaffinity(0))
    seconds([GRADE, folder, "--no-run"])
    print("\n300 C programs, and the time of one core for each")
    for name, options, used in (
        ("--jobs 1", ["--jobs", "1", "--seed", "1"], 1),
        ("all", [], cores),
    ):
        own = bare_seconds(folder / "s0001" / "hw5", used)
        before, wall = os.times(), seconds([GRADE, folder, *options])
        busy = (sum(os.times()[2:4]) - sum(before[2:4])) / wall / cores
        print(
            f"  {name:<9}{wall:6.1f} s, {busy:.0%} of {cores} cores;"
            f" its own {own * 1000:.0f} ms, ours {(wall * used / 300 - own) * 1000:.0f} ms"
        )
    compare("Regrade", 5, {"--no-run": [GRADE, folder, "--no-run"], "programs": [GRADE, folder]})


if __name__ == "__main__":
    sections = {section.__name__: section for section in (one, classes, copies, programs)}
    for package in ("grader", "reference"):  # as an installer would
        compileall.compile_dir(ROOT / package, quiet=1)
    with WORK:
        for name in sys.argv[1:] or sections:
            sections[name]()
