"""Each misbehaving program stops by itself a little past the cap that it tests."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import msgspec
import pytest

from grader.sandbox.limits import Limits

FORKS = "for _ in range(12):\n    if os.fork() == 0:\n        time.sleep(2); os._exit(0)\n"

OVER = {
    "spinning": ("while time.process_time() < 1.5: pass", {"seconds": 0.2}, "time"),
    "sleeping": ("time.sleep(5)", {"seconds": 0.2}, "time"),
    "stopped": (
        "if os.fork() == 0:\n    time.sleep(5); os.kill(os.getppid(), signal.SIGCONT)\n"
        "else:\n    os.kill(os.getpid(), signal.SIGSTOP)",
        {"seconds": 0.2},
        "time",
    ),
    "many short children": (
        "while sum(os.times()[:4]) < 1.5: subprocess.run('true')",
        {"seconds": 0.2},
        "time",
    ),
    "one big block": ("x = b'x' * (80 << 20); time.sleep(2)", {"memory_mb": 64}, "memory"),
    "memory spread out": (
        "os.fork(); os.fork(); x = b'x' * (25 << 20); time.sleep(2)",
        {"memory_mb": 64},
        "memory",
    ),
    "forks": (FORKS + "time.sleep(2)", {"processes": 8}, "processes"),
    "forks and leaves": (FORKS, {"processes": 8}, "processes"),
    "threads": (
        "import threading\nfor _ in range(12): threading.Timer(2, int).start()",
        {"processes": 8},
        "processes",
    ),
    "stdout": ("print('x' * (1 << 20))", {"output_mb": 1}, "output"),
    "stderr": ("print('x' * (1 << 20), file=sys.stderr)", {"output_mb": 1}, "output"),
    "one big file": ("open('f', 'w').write('x' * (3 << 20))", {"disk_mb": 1}, "disk"),
    "empty files": ("for n in range(300): open(str(n), 'w')", {"disk_mb": 1}, "disk"),
    "deleted file": (
        "import tempfile\nf = tempfile.TemporaryFile(); f.write(bytes(3 << 19)); time.sleep(2)",
        {"disk_mb": 1},
        "disk",
    ),
}


@pytest.mark.parametrize("case", OVER)
def test_each_cap_is_named(capped, case):
    code, limits, cap = OVER[case]
    outcome = capped.python(code, **limits)
    assert outcome.exceeded == cap, outcome.stderr
    assert outcome.status != 0
    assert len(outcome.stdout) + len(outcome.stderr) <= 1 << 20


def test_output_of_exactly_the_cap_passes(capped):
    code = "#include <stdio.h>\nint main() { for (int n = 0; n < 1 << 20; n++) putchar('x'); }"
    outcome = capped.run({"bp.c": code}, output_mb=1)
    assert (outcome.status, outcome.exceeded, len(outcome.stdout)) == (0, None, 1 << 20)


def test_a_program_just_under_every_cap_passes(capped):
    code = """
        shared = b'x' * (30 << 20)  # counted once, though four processes hold it
        for _ in range(3):
            if os.fork() == 0:
                time.sleep(0.1); os._exit(0)
        open('f', 'w').write('x' * 900_000)
        sys.stdout.write('x' * (1023 << 10))  # Python itself may add a line on standard error
        for _ in range(3): os.wait()
        """
    outcome = capped.python(code, memory_mb=80, processes=8, output_mb=1, disk_mb=1)
    assert (outcome.status, outcome.exceeded, len(outcome.stdout)) == (0, None, 1023 << 10)
    assert not outcome.left_children
    assert not outcome.waited_for_input


def test_the_kernel_stops_forks_that_sampling_misses(box):
    code = """
        import resource
        resource.setrlimit(resource.RLIMIT_NPROC, (1, 1))
        try:
            os.fork() or os._exit(0)
        except BlockingIOError:
            print("refused")
        """
    is_root = os.geteuid() == 0 and not box.owner and not box.isolation.switches_user
    assert box.python(code).stdout == ("" if is_root else "refused\n")


def test_waiting_for_a_core_is_free(make_box):
    """Sharing a core with eight spinners, 0.15 s of work takes over a second."""
    core = max(os.sched_getaffinity(0))
    spin = "import time\nwhile time.process_time() < 3: pass"
    code = f"""
        os.sched_setaffinity(0, [{core}])
        while time.process_time() < 0.15: pass
        """
    with ExitStack() as stack:
        for _ in range(8):
            rival = subprocess.Popen([sys.executable, "-Sc", spin], start_new_session=True)
            stack.enter_context(rival)
            stack.callback(rival.kill)
            os.sched_setaffinity(rival.pid, [core])
        outcome = make_box("me:landlock").python(code, seconds=0.4)
    assert (outcome.status, outcome.exceeded) == (0, None)


def test_the_build_has_its_own_time(strictest):
    files = {"Makefile": "bp:\n\tsleep 0.3; echo true > bp\n"}
    assert strictest.run(files, seconds=0.2).status == 0
    assert strictest.run(files, build_seconds=0.1).exceeded == "time"


def test_java_is_held_to_the_memory_cap_and_garbage_is_free(strictest):
    code = """
        public class Bp {
            public static void main(String[] words) {
                byte[][] kept = new byte[Integer.parseInt(words[0])][];
                for (int n = 0; n < 300; n++) kept[n % kept.length] = new byte[1 << 20];
            }
        }"""
    runs = [([kept], {}, None) for kept in ("4", "300")]
    outcomes = strictest.attempt({"Bp.java": code}, runs, memory_mb=256)
    assert [outcome.exceeded for outcome in outcomes] == [None, None, "memory"]
    assert outcomes[1].stderr == ""


def test_octave_is_held_to_the_memory_cap(strictest):
    code = "function bp(mb)\n x = ones(str2double(mb) * 2^17, 1); pause(0.2 + str2double(mb) / 100)"
    runs = [([mb], {}, None) for mb in ("1", "200")]
    outcomes = strictest.attempt({"bp.m": code}, runs, memory_mb=200)
    assert [outcome.exceeded for outcome in outcomes] == [None, None, "memory"]


def test_reading_standard_input_is_noticed_and_never_blocks(capped):
    asks = capped.python("int(input('hidden units? '))")
    assert (asks.status, asks.waited_for_input, asks.exceeded) == (1, True, None)
    pauses = capped.python("print('done'); input('press Enter')")
    assert (pauses.status, pauses.waited_for_input) == (0, True)


def test_a_locked_or_deep_tree_is_removed(box):
    code = """
        print(*os.getcwd()[1:], file=sys.stderr, flush=True)
        os.mkdir('locked', 0)
        for _ in range(1100):
            os.mkdir('d'); os.chdir('d')
        """
    work = Path("/" + box.python(code).stderr.splitlines()[0][::2])
    assert work.parent.parent == Path(tempfile.gettempdir()).resolve()
    assert not work.parent.exists()


@pytest.mark.parametrize("text", ["seconds = 0", "seconds = inf", "memory_mb = -1", "second = 5"])
def test_bad_limits_are_refused(text):
    with pytest.raises(msgspec.ValidationError, match=text.split()[0]):
        msgspec.toml.decode(text, type=Limits)
