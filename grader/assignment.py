"""An assignment is data: a TOML file of tasks, points and the program's contract."""

from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from grader.errors import GraderError
from grader.sandbox.languages import Language
from grader.sandbox.limits import Limits
from grader.toml_file import read_toml
from reference.errors import FormatError
from reference.files import read_patterns
from reference.network import Patterns

_HERE = Path(__file__).parent
# The wheel holds the fixtures inside this package; a clone holds them beside it.
FIXTURES = _HERE / "fixtures" if (_HERE / "fixtures").is_dir() else _HERE.parent / "fixtures"

_DEFAULT_HIDDEN = 8

Name = Annotated[str, Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*\Z", max_length=60)]
Hidden = Annotated[int, Meta(ge=1, le=1000)]
Share = Annotated[float, Meta(gt=0, le=1)]
Flag = Annotated[str, Meta(min_length=1)]


class _Table(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A TOML table in which a misspelt key is an error."""


class Retrain(_Table, frozen=True):
    """How the reference is trained on a task to draw its band."""

    epochs: Annotated[int, Meta(ge=1, le=100_000)] = 1000
    hidden: Hidden | None = None
    start_range: tuple[float, float] = (-0.5, 0.5)


class Task(_Table, frozen=True):
    """A function to be learned, and handed in as `<name>.wts`."""

    name: Name
    patterns: str
    hidden: Hidden | None = None
    learned_rmse: Annotated[float, Meta(gt=0)] = 0.25
    partial_rmse: Annotated[float, Meta(ge=0)] = 0.75
    partial_rows: Share = 1.0
    allow_pca: bool = False
    points: dict[str, Decimal] = {}
    retrain: Retrain = Retrain()

    @property
    def file(self) -> str:
        return f"{self.name}.wts"

    @property
    def retrained_hidden(self) -> int:
        return self.retrain.hidden or self.hidden or _DEFAULT_HIDDEN


class Flags(_Table, frozen=True):
    """The options of the program contract."""

    patterns: Flag = "-p"
    hidden: Flag = "-H"
    epochs: Flag = "-e"
    eta: Flag = "-l"
    alpha: Flag = "-m"
    load: Flag = "-i"
    save: Flag = "-o"


class Program(_Table, frozen=True):
    """The program contract. `trace_task` is the task on which a run is drawn against the band."""

    eta: Annotated[float, Meta(gt=0, le=2)] = 0.1
    alpha: Annotated[float, Meta(ge=0, lt=1)] = 0.9
    trace_task: str | None = None
    flags: Flags = Flags()
    limits: Limits = Limits()
    languages: tuple[Language, ...] = ()


class Late(_Table, frozen=True):
    """Each day or part of a day past the deadline costs a share of the points earned."""

    deadline: Annotated[datetime, Meta(tz=True)]
    percent_per_day: Decimal = Decimal(10)
    grace_minutes: Annotated[int, Meta(ge=0, le=100_000)] = 0

    def __post_init__(self) -> None:
        if not (self.percent_per_day.is_finite() and 0 <= self.percent_per_day <= 100):
            raise ValueError("`percent_per_day` must be from 0 to 100")


class AnswerSheet(_Table, frozen=True):
    """The turn-in is Psych 209's answer sheet, and neither weight files nor a program."""

    file: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]+\.[A-Za-z]+\Z")] = "answers.txt"


class Assignment(_Table, frozen=True):
    """The assignment file. `points` is keyed by a group of checks, then by the check."""

    name: Name
    format: Annotated[int, Meta(ge=1, le=1)] = 1
    title: str = ""
    folder: Name | None = None
    published: bool = False
    seeds: Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(min_length=1, max_length=256)] = (
        tuple(range(32))
    )
    not_covered: tuple[str, ...] = ()
    points: dict[str, dict[str, Decimal]] = {}
    tasks: Annotated[tuple[Task, ...], Meta(max_length=50)] = field(default=(), name="task")
    program: Program = Program()
    late: Late | None = None
    sheet: AnswerSheet | None = None

    def __post_init__(self) -> None:
        if self.sheet and self.tasks:
            raise ValueError("an assignment has `[sheet]` or `[[task]]`, not both")


class Course(Struct, frozen=True):
    """An assignment with its pattern files read, by task name."""

    assignment: Assignment
    path: Path
    patterns: dict[str, Patterns]


def built_in_names() -> list[str]:
    return sorted(path.stem for path in FIXTURES.glob("*.toml"))


def load_assignment(name_or_path: str | Path = "hw5", *, published: bool = False) -> Course:
    """Read a built-in assignment or a file. `published` marks it so, whatever the file says."""
    built_in = FIXTURES / f"{name_or_path}.toml"
    is_name = isinstance(name_or_path, str) and name_or_path.isalnum()
    path = built_in if is_name and built_in.is_file() else Path(name_or_path)
    if not path.is_file():
        names = ", ".join(built_in_names())
        raise GraderError(f"{path} is neither an assignment file nor built in ({names}).")
    assignment = read_toml(path, Assignment)
    names_taken = ["turnin", "program", "task"]
    for task in assignment.tasks:
        if task.name.lower() in names_taken:
            raise GraderError(f"{path}: the task name `{task.name}` is already taken.")
        names_taken.append(task.name.lower())
    patterns = {task.name: _patterns_of(task, path) for task in assignment.tasks}
    for task in assignment.tasks:
        if excess := _excess(task, patterns[task.name], len(assignment.seeds)):
            raise GraderError(
                f"{path}: task `{task.name}` is too large to retrain: {excess}."
                " Give fewer `seeds`, `retrain.epochs` or `retrain.hidden`."
            )
    if (traced := assignment.program.trace_task) and traced not in patterns:
        raise GraderError(f"{path}: `program.trace_task` names `{traced}`, which is not a task.")
    return Course(replace(assignment, published=published or assignment.published), path, patterns)


def _excess(task: Task, patterns: Patterns, seeds: int) -> str | None:
    """The first limit that retraining would pass. Two bound its memory, and two its time."""
    weights, steps = (
        patterns.sizes(task.retrained_hidden).total,
        task.retrain.epochs * len(patterns),
    )
    for factors, product, most in (
        ("seeds x weights", seeds * weights, 5_000_000),
        ("seeds x patterns", seeds * len(patterns), 200_000),
        ("epochs x patterns", steps, 10_000_000),
        ("seeds x weights x epochs x patterns", seeds * weights * steps, 10**11),
    ):
        if product > most:
            return f"{factors} is {product:,}, and the limit is {most:,}"
    return None


def _patterns_of(task: Task, assignment_file: Path) -> Patterns:
    path = assignment_file.parent / task.patterns
    where = f"{assignment_file}: task `{task.name}`"
    low, high = task.retrain.start_range
    if not -1000 <= low <= high <= 1000:
        raise GraderError(f"{where}: `retrain.start_range` must be [low, high], within ±1000.")
    try:
        patterns = read_patterns(path)
    except (OSError, ValueError) as error:
        cause = error if isinstance(error, FormatError) else getattr(error, "strerror", error)
        raise GraderError(f"{where}: {path}: {cause}") from error
    if patterns.teacher.min() < 0 or patterns.teacher.max() > 1:
        raise GraderError(f"{where}: {path} has targets outside 0 to 1, the range of a sigmoid.")
    if not patterns.spread:
        raise GraderError(f"{where}: the targets in {path} are constant, so RMSE is undefined.")
    return patterns
