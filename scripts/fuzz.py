"""Fuzzes one reader of outside input. It needs `pip install atheris` and the test extra.

    python -m scripts.fuzz TARGET FOLDER [-max_total_time=40]

A find is a traceback, a `grader-fault`, a warning, invalid JSON, or an input that takes seconds.
The first input to fail at each place is saved in FOLDER, and the run goes on.
"""

import io
import json
import os
import sys
import traceback
import warnings
from contextlib import suppress
from pathlib import Path

import atheris
from msgspec.structs import replace

with atheris.instrument_imports(include=["grader", "reference"]):
    from grader.assignment import FIXTURES
    from grader.checks.lone_file import check_file
    from grader.errors import GraderError
    from grader.grading import grade
    from grader.intake.roster import read_roster
    from grader.reports.formats.json import write
    from grader.reports.gradebook import fill, read_gradebook
    from reference import FormatError, Settings, TrainingError, log, pdpyflow, train
    from reference.viewer import write_viewer
    from tests.examine import examine
    from tests.psych209.sheets import filled

NAME, FOLDER = sys.argv[1], Path(sys.argv[2])
WORK, INPUT = FOLDER / "class/ada/hw5", FOLDER / "input"
WEIGHTS = b"2 2 1\n-2.81372 -7.41265 -4.61238\n6.41 6.42\n4.83 4.84\n9.91 -10.6\n"
EPOCHS = b"epoch 1 RMSE 1.01234\nEpoch: 2, rmse = 2.5e-01\n\x1b[0mafter epoch 3 the RMSE is nan\n"
ASSIGNMENT = b"""name = "hw5"\nseeds = [1, 2]\npoints.task = { format = 1, behaviour = 2.5 }
late = { deadline = 2027-12-07T23:59:59-08:00, percent_per_day = 10 }
[[task]]\nname = "xor"\npatterns = "xor.pat"\nhidden = 2\nlearned_rmse = 0.25
retrain = { epochs = 9, start_range = [-1.0, 1.0] }\n"""
DECISIONS = b"""[[decision]]\nstudent = "ada"\nreason = "r"\npoints = { xor.format = 0.5 }
extra_credit = 3\nhanded_in = 2027-12-09T10:00:00Z\nextension = 2027-12-08T10:00:00Z\n"""
SHEETS = [
    b"id,name,handed in\nada,Ada,2027-12-09 21:03 -07:00\n7,Bo,12/13/2027 9:03 PM\n",
    b'Student,ID,SIS Login ID,Section,hw5 (1)\nPoints Possible,,,,3.5\n"L, Ada",7,ada,A,1\n',
    b"Identifier,Full name,Email address,Grade,Maximum Grade\nParticipant 7,Ada,ada@x,,3.5\n",
]
NAMES = [
    b"ada_LATE_401_993_xor-1.wts\nbo_402_994_hw5.zip\nbo_402_text.html",
    b"Ada L_55_assignsubmission_file_/xor.wts\nBo_56_assignsubmission_file_xor.wts",
    b"submission_1/xor.wts\nsubmission_metadata.yml\nada/hw5/xor.wts\nbo/../xor.wts",
]


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def graded(path=FOLDER / "class", assignment=FOLDER / "hw5.toml", **options):
    results = grade(path, assignment, run=False, **options)
    write(results, stream := io.StringIO())
    json.loads(stream.getvalue(), parse_constant=int)  # `int` refuses NaN and Infinity.
    assert '"grader-fault"' not in stream.getvalue(), stream.getvalue().split("grader-fault")[1]
    return results


def turn_in(name, assignment=FOLDER / "hw5.toml"):
    return lambda data: graded(put(WORK / name, data).parent, assignment)


def saved_log(data):
    training = log.read_log(put(INPUT, data))
    write_viewer(FOLDER / "page.html", training)
    next(iter(training), training.network)


def program(data):
    """The first two bytes say where in the true output and saved file the rest is spliced."""
    printed, _, saved = data[2:].partition(b"\0")
    line, at = data[:2].ljust(2)

    def edit(outcome, _):
        lines = outcome.stdout.split("\n")
        lines.insert(line % 10, printed.decode(errors="replace"))
        file = outcome.saved and outcome.saved[:at] + saved + outcome.saved[at + len(saved) :]
        return replace(outcome, stdout="\n".join(lines), saved=file)

    examine(edit=edit)


def packed(names, kind="zip"):
    import shutil
    import zipfile

    if kind != "zip":
        return Path(shutil.make_archive(FOLDER / "seed", kind, WORK.parent)).read_bytes()
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name in dict.fromkeys(names.replace(b"\0", b"").decode(errors="replace").split("\n")):
            archive.writestr(name or "_", WEIGHTS)
    return stream.getvalue()


def archive(data):
    graded(put(FOLDER / "ada.zip", data))


os.environ["XDG_CACHE_HOME"] = os.devnull
XOR = put(FOLDER / "xor.pat", (FIXTURES / "xor.pat").read_bytes())
put(FOLDER / "hw5.toml", ASSIGNMENT)
put(WORK / "xor.wts", WEIGHTS)
log.write_log(INPUT, train(pdpyflow.read_patterns(XOR), Settings(1, 1, seed=0, pca=True)))
RESULTS = graded()
TARGETS = {
    "numbers": (
        lambda data: check_file(put(INPUT, data)),
        [XOR.read_bytes(), b"# net\nsizes: 1;1;1\nW = [0,5 \xe2\x88\x921e3 np.float64(2) 4]"],
    ),
    "weights": (turn_in("xor.wts"), [WEIGHTS, WEIGHTS.replace(b"6.41", b"1e308")]),
    "csv": (
        lambda data: train(pdpyflow.read_patterns(put(INPUT, data)), Settings(1, 1)),
        [b"name,x,y\np00, 0 0, 0,\np01, 0 1, 1,\n", b'p0, 0,1, 1\n"p1", 1,1e9, 0\n'],
    ),
    "log": (saved_log, [INPUT.read_bytes()]),
    "epochs": (turn_in("xor.log"), [EPOCHS]),
    "program": (program, [b"\1\x20" + EPOCHS + b"\0 1e308 ", b"\0\6epoch 1 rmse 9e300\0" + b"0"]),
    "answers": (
        turn_in("answers.txt", "psych209"),
        [filled().encode(), b"Q1.2 tss = 2 * (0.5) = 1.05 x 10^-0\nQ1.2 output for p00: -,6e1"],
    ),
    "roster": (lambda data: read_roster(put(INPUT, data)) and graded(roster=INPUT), SHEETS),
    "gradebook": (
        lambda data: fill(read_gradebook(put(INPUT, data), None, ["hw5"], scale=True), RESULTS),
        SHEETS,
    ),
    "assignment": (lambda data: graded(assignment=put(INPUT, data)), [ASSIGNMENT]),
    "decisions": (lambda data: graded(decisions=put(INPUT, data)), [DECISIONS]),
    "archive": (archive, [packed(NAMES[2]), packed(b"", "tar")[:4096], packed(b"", "gztar")]),
    "names": (lambda names: archive(packed(names)), NAMES),
}
read, seeds = TARGETS[NAME]


def one_input(data):
    try:
        with suppress(FormatError, GraderError, TrainingError):
            read(data)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        path = FOLDER / f"find-{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
        if not path.exists():
            print(f"FIND {put(path, data)}\n{traceback.format_exc(-4)[:2000]}", flush=True)


for number, seed in enumerate(seeds):
    put(FOLDER / "corpus" / str(number), seed)
WORDS = "1e308 -1e308 1e-320 1e999 nan inf 00000000000000000000 9999 0001 null [] -0"
words = put(FOLDER / "words", "".join(f'"{word}"\n' for word in WORDS.split()).encode())
warnings.simplefilter("error", RuntimeWarning)
options = [f"-dict={words}", f"-artifact_prefix={FOLDER}/", "-timeout=10", *sys.argv[3:]]
atheris.Setup([sys.argv[0], str(FOLDER / "corpus"), *options], one_input)
atheris.Fuzz()
