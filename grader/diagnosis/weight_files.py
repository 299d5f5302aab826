"""Reads a turn-in's weight files, and settles on one way to read them all."""

from collections.abc import Sequence

import numpy as np

from grader.assignment import Course, Task
from grader.diagnosis.behaviour import Behaviour, behave, is_our_tc, tc_variants
from grader.diagnosis.readings import AS_WRITTEN, READINGS, Reading
from grader.findings import Code
from grader.turnin import TurnIn
from reference.errors import FormatError, Problem
from reference.files import WEIGHTS
from reference.network import Network, Patterns, Sizes
from reference.stream import CountError, Stream, read_stream

LARGEST_WEIGHT_FILE = 2 * 2**20
# With fewer files than this, luck would pay for a reading that the student never used.
_FILES_TO_PROVE_A_READING = 3


class WeightFile:
    """One task's file.

    `problem` is why it breaks the format beyond repair. `network` is None unless there are numbers
    to judge, and `behaviour` is None unless they also fit the task.
    """

    def __init__(self, course: Course, task: Task, name: str | None) -> None:
        self.task = task
        self.name = name
        self.patterns = course.patterns[task.name]
        self.is_undefined = not course.assignment.published and is_our_tc(self.patterns)
        self.problem: Problem | None = None
        self.stream: Stream | None = None
        self.network: Network | None = None
        self.behaviour: Behaviour | None = None
        self.lacks_biases = False

    def read(self, data: bytes) -> None:
        try:
            self.stream = read_weight_stream(data)
            self.network = Network(Sizes(*self.stream.header), self.stream.values)
        except FormatError as error:
            self.problem = error.problem
            if isinstance(error, CountError):
                self._read_without_biases(error.stream)
        self.behaviour = self.behave(AS_WRITTEN)

    def _read_without_biases(self, stream: Stream) -> None:
        sizes = Sizes(*stream.header)
        if len(stream.values) == sizes.total - sizes.biases:
            self.lacks_biases, self.stream = True, stream
            self.network = Network(sizes, np.append(np.zeros(sizes.biases), stream.values))

    def truths(self, sizes: Sizes) -> Sequence[Patterns]:
        if self.is_undefined:
            return tc_variants(sizes, self.patterns)
        return (self.patterns,) if self.patterns.fit(sizes) else ()

    def behave(self, reading: Reading) -> Behaviour | None:
        """How the file does under a reading, on the truth table that suits it best."""
        best = None
        for patterns in self.truths(self.network.sizes) if self.network else ():
            assert self.network
            trial = behave(self.network, reading, self.task, patterns)
            if trial.learned:
                return trial
            best = best if best and best.rmse <= trial.rmse else trial
        return best

    def learned(self, reading: Reading) -> bool:
        behaviour = self.behaviour if reading is AS_WRITTEN else self.behave(reading)
        return behaviour is not None and behaviour.learned


def read_weight_stream(data: bytes) -> Stream:
    if len(data) > LARGEST_WEIGHT_FILE:
        message = f"The file is over the limit of {LARGEST_WEIGHT_FILE // 2**20} MB."
        raise FormatError(Problem("file-too-large", message))
    return read_stream(data, WEIGHTS)


def read_weight_files(turnin: TurnIn, course: Course) -> list[WeightFile]:
    """Every task's file, each with its behaviour under the reading that the turn-in earns."""
    files = [WeightFile(course, task, turnin.find(task.file)) for task in course.assignment.tasks]
    for file in files:
        if file.name in turnin.contents:
            file.read(turnin.contents[file.name])

    biasless = [file for file in files if file.lacks_biases]
    if sum(file.learned(AS_WRITTEN) for file in biasless) < _FILES_TO_PROVE_A_READING:
        for file in biasless:
            file.network = file.behaviour = None

    fitting = [file for file in files if file.behaviour and not file.lacks_biases]
    failing = [file for file in fitting if not file.learned(AS_WRITTEN)]
    if failing and (reading := _other_reading(fitting, failing)):
        for file in failing:
            written, other = file.behaviour, file.behave(reading)
            assert written
            assert other
            # Extra credit costs nothing, so it is also the fairer view of a file that fails.
            if other.level > written.level or (other.level == written.level and not reading.layout):
                file.behaviour = other
    return files


def networks_of(files: Sequence[WeightFile]) -> dict[str, Network]:
    """Every network that could be read, in the handout's order, by the name that its task gives."""
    return {
        file.task.file: file.behaviour.network if file.behaviour else file.network
        for file in files
        if file.network
    }


def _other_reading(files: list[WeightFile], failing: list[WeightFile]) -> Reading | None:
    """The reading that fully passes enough files, and more than any other does."""
    needed = max(_FILES_TO_PROVE_A_READING, len(files) - len(failing) + 1)
    hardest_first = [*failing, *(file for file in reversed(files) if file not in failing)]
    leaders: dict[tuple[Code, ...], Reading] = {}
    for reading in READINGS[1:]:
        count = len(files)
        for file in hardest_first:
            if count < needed:
                break
            count -= not file.learned(reading)
        if count > needed:
            needed, leaders = count, {}
        if count == needed:
            leaders.setdefault(reading.codes, reading)
    # Kinds of extra credit all earn the same, so a tie among them harms nobody.
    if len(leaders) == 1 or not any(reading.layout for reading in leaders.values()):
        return next(iter(leaders.values()), None)
    return None
