"""Checks one weight or pattern file, with no assignment around it."""

from pathlib import Path

from grader.checks.format_codes import finding_of
from grader.checks.task import LOW_PRECISION, NOT_A_FILE
from grader.diagnosis.digits import is_rounded
from grader.diagnosis.weight_files import read_weight_stream
from grader.errors import GraderError
from grader.findings import Code, Finding
from reference.errors import FormatError
from reference.files import PATTERNS, patterns_of, read_bytes
from reference.network import Sizes
from reference.stream import read_stream

CONSTANT_TARGETS = Code(
    "constant-targets",
    "warning",
    "Every pattern has the same targets, so the RMSE's denominator is 0 and the RMSE is undefined.",
    "Give at least two patterns different targets.",
)
UNREACHABLE_TARGETS = Code(
    "unreachable-targets",
    "warning",
    "Some targets lie outside 0 to 1, where a sigmoid cannot reach.",
    "Scale the targets, or train with the funny tanh.",
)


def check_file(path: Path) -> tuple[str, list[Finding]]:
    """What the file holds, in a few words, and what is wrong with it."""
    name = str(path)
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "a FIFO or a device"
        return "", [NOT_A_FILE(f"It is {kind}.", file=name)]
    suffixes = path.name.lower().split(".")[1:]
    readers = [_weights] * ("pat" not in suffixes) + [_patterns] * ("wts" not in suffixes)
    errors = []
    for reader in readers or [_weights]:
        try:
            return reader(read_bytes(path), name)
        except OSError as error:
            raise GraderError(f"{path}: {error.strerror}.") from error
        except FormatError as error:
            errors.append(finding_of(error.problem, name))
    return "", errors[-1:]


def _weights(data: bytes, name: str) -> tuple[str, list[Finding]]:
    stream = read_weight_stream(data)
    findings = [finding_of(flaw, name) for flaw in stream.flaws]
    if is_rounded(stream.words):
        findings.append(LOW_PRECISION("The weights are saved with too few digits.", file=name))
    return f"a {Sizes(*stream.header)} network", findings


def _patterns(data: bytes, name: str) -> tuple[str, list[Finding]]:
    stream = read_stream(data, PATTERNS)
    patterns, findings = patterns_of(stream), [finding_of(flaw, name) for flaw in stream.flaws]
    low, high = patterns.teacher.min(), patterns.teacher.max()
    if not patterns.spread:
        findings.append(CONSTANT_TARGETS("The RMSE is undefined on these patterns.", file=name))
    if low < 0 or high > 1:
        findings.append(UNREACHABLE_TARGETS(f"Targets run from {low:g} to {high:g}.", file=name))
    return "{:,} patterns, with input size {} and output size {}".format(*stream.header), findings
