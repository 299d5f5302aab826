"""Time `bp` beside scikit-learn's MLPClassifier, per pattern presented.

    python -m benchmarks.training [PATTERN_FILE...]

Both train the same sizes with sigmoid units, batch size 1, momentum and a fresh order each epoch.
`bp` is timed as the whole command inside this process: it reads the file and prints every epoch.
"""

import contextlib
import os
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from reference import Patterns, read_patterns
from reference.cli import main as bp

FIXTURES = Path(__file__).parent.parent / "fixtures"
STEPS = 4_000
ROUNDS = 7
HIDDEN_FOR_FILES = 16


def run_bp(path: Path, hidden: int, epochs: int) -> None:
    with open(os.devnull, "w") as sink, contextlib.redirect_stdout(sink):
        bp(["-p", str(path), "-H", str(hidden), "-e", str(epochs)], standalone_mode=False)


def run_scikit_learn(patterns: Patterns, hidden: int, epochs: int) -> None:
    model = MLPClassifier(
        (hidden,),
        activation="logistic",
        solver="sgd",
        alpha=0,
        batch_size=1,
        learning_rate_init=0.1,
        momentum=0.9,
        nesterovs_momentum=False,
        max_iter=epochs,
        n_iter_no_change=epochs,
    )
    labels = patterns.teacher > patterns.teacher.mean(axis=0)
    model.fit(patterns.inputs, labels.ravel() if labels.shape[1] == 1 else labels)
    assert (model.n_iter_, model.n_outputs_) == (epochs, labels.shape[1])


def seconds(work: Callable[[], None]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    cases = [(FIXTURES / "xor.pat", 2), (FIXTURES / "tc.pat", 8)]
    cases += [(Path(name), HIDDEN_FOR_FILES) for name in sys.argv[1:]]
    print(f"{'patterns':20}{'network':>10}{'bp µs':>9}{'scikit-learn µs':>17}{'ratio':>7}")
    for path, hidden in cases:
        patterns = read_patterns(path)
        epochs = max(1, STEPS // len(patterns))
        contenders = (
            partial(run_bp, path, hidden, epochs),
            partial(run_scikit_learn, patterns, hidden, epochs),
        )
        # Taking turns spreads any other load on the machine over both.
        rounds = [[seconds(work) for work in contenders] for _ in range(ROUNDS)]
        steps = epochs * len(patterns)
        ours, theirs = (1e6 * min(times) / steps for times in zip(*rounds, strict=True))
        sizes = str(patterns.sizes(hidden))
        print(f"{path.name:20}{sizes:>10}{ours:9.1f}{theirs:17.1f}{theirs / ours:7.1f}")


if __name__ == "__main__":
    main()
