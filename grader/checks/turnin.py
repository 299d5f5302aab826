"""The checks of the turn-in as a whole."""

from grader.assignment import Assignment
from grader.checks.own_files import OWN_FILE, is_own_file
from grader.checks.verdict import Group, Verdict, failed, passed, review
from grader.findings import Code
from grader.sandbox.languages import BUILT_IN
from grader.turnin import TurnIn
from reference.stream import decode

# Source in a language that we cannot run is still source.
_OTHER_SOURCE = (
    ".c++ .clj .cs .cu .f .f90 .go .h .hh .hpp .hs .ipynb .jl .js .kt .lisp .lua .mjs .ml .mlx"
    " .pas .php .pl .r .rb .rkt .rs .scala .scm .sh .swift .ts .vb .zig"
)
_SOURCE = (*(s for language in BUILT_IN for s in language.suffixes), *_OTHER_SOURCE.split())
_NAMES_SHOWN = 8


class Contents:
    """A turn-in's files, sorted by what each is for."""

    def __init__(self, turnin: TurnIn, assignment: Assignment) -> None:
        self.turnin = turnin
        self.folder = assignment.folder or assignment.name
        languages = assignment.program.languages
        suffixes = (*_SOURCE, *(s.lower() for language in languages for s in language.suffixes))
        entries = {entry.lower() for language in languages for entry in language.entries}
        self.weights = [name for task in assignment.tasks if (name := turnin.find(task.file))]
        expected = {"makefile", "gnumakefile"} | {f"{t.name}.log".lower() for t in assignment.tasks}
        self.sources: list[str] = []
        self.readmes: list[str] = []
        self.strays: list[str] = []
        for name in (*turnin.contents, *turnin.unusable):
            base = name.rpartition("/")[2].lower()
            if name in self.weights or base in expected or base.endswith(".pat"):
                continue
            if "readme" in base.replace("_", "").replace("-", "").replace(" ", ""):
                self.readmes.append(name)
            elif (base.endswith(suffixes) or base in entries) and self.has_text(name):
                self.sources.append(name)
            else:
                self.strays.append(name)
        self.own_sources = [name for name in self.sources if is_own_file(turnin, name)]

    def has_text(self, name: str) -> bool:
        return bool(decode(self.turnin.contents.get(name, b"")[:4096]).strip())


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more


CHECKS: Group[Contents] = Group()

NO_SOURCE = Code(
    "no-source",
    "error",
    "The turn-in holds no source code.",
    "Hand in every file that is needed to run your program.",
)
IN_SUBFOLDER = Code(
    "in-subfolder",
    "error",
    "A file that the handout asks for lies in a subfolder. It is still graded from there.",
    "The handout wants every file directly in the folder that you hand in.",
)
STRAY = Code(
    "stray-files",
    "note",
    "The turn-in holds files that the handout does not ask for. They cost nothing.",
    "Hand in only the README, the source and the weight files.",
)


@CHECKS.check
def files(contents: Contents) -> Verdict:
    notes = [STRAY(f"Not asked for: {_some(contents.strays)}.")] if contents.strays else []
    buried = [name for name in contents.weights if "/" in name]
    for names in (contents.sources, contents.readmes):
        if all("/" in name for name in names):
            buried += names
    faults = []
    if not contents.sources:
        faults.append(NO_SOURCE("There is no source code."))
    if buried:
        faults.append(IN_SUBFOLDER(f"Not directly in {contents.folder}: {_some(buried)}."))
    own = [OWN_FILE("This is the grader's own.", file=name) for name in contents.own_sources]
    if faults:
        return failed(*faults, *own, *notes)
    return review(*own, *notes) if own else passed(*notes)


NO_README = Code(
    "no-readme",
    "error",
    "The README is missing or empty.",
    "Describe your approach, any special features and your known bugs, in a file named README.",
)


@CHECKS.check
def readme(contents: Contents) -> Verdict:
    if any(map(contents.has_text, contents.readmes)):
        return passed()
    if not contents.readmes:
        return failed(NO_README("There is no README."))
    name = contents.readmes[0]
    return failed(NO_README(f"It is {contents.turnin.unusable.get(name, 'empty')}.", file=name))
