"""How often weight files are judged rightly, and copies found.

python -m benchmarks.file_accuracy [STUDENTS]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.classes import HIDDEN, honest, random_networks, write_class
from grader import grade
from reference.network import Network
from tests.turnins import disguised


def graded(students):
    with tempfile.TemporaryDirectory() as folder:
        return grade(write_class(Path(folder), students), run=False, published=True)


def behaviour(results):
    return [c for s in results.submissions for c in s.checks if c.id.endswith(".behaviour")]


def reread(results):
    return sum(any(n.reading != "as written" for n in s.networks) for s in results.submissions)


def by_columns(network):
    parts = (network.hidden_bias, network.output_bias, network.w1.T, network.w2.T)
    return Network(network.sizes, np.concatenate([part.ravel() for part in parts]))


def main(count):
    for rmse in (0.1, 0.005):
        students = honest(count, seed=1, rmse=rmse)
        results = graded(students)
        losing = sum(s.score != s.max_score for s in results.submissions)
        print(f"honest, to RMSE {rmse}: {losing} of {count} lose a point;", end=" ")
        print(f"{len(results.similar)} groups flagged")

    copies = [
        {task: disguised(students[i][task], i) for task in (HIDDEN if i % 2 else ["tc"])}
        for i in range(20)
    ]
    planted = [own | copy for own, copy in zip(students[-20:], copies, strict=True)]
    groups = {group.ids for group in graded(students[:-20] + planted).similar}
    wanted = {(f"s{i:04}", f"s{count - 20 + i:04}") for i in range(20)}
    print(f"planted copies: {len(groups & wanted)} of 20 found; {len(groups - wanted)} others")

    columns = graded([{task: by_columns(n) for task, n in s.items()} for s in students])
    print(f"column-major: {reread(columns)} of {count} named")
    print(f"half-trained: {reread(graded(honest(count, 2, 0.6)))} of {count} read another way")
    for scale in (1, 5):
        results = graded(random_networks(count, seed=3, scale=scale))
        paid = sum(check.score > 0 for check in behaviour(results))
        print(f"random in ±{scale}: {paid} of {5 * count} files earn for behaviour;", end=" ")
        print(f"{reread(results)} turn-ins read another way")
    paid = sum(check.score > 0 for check in behaviour(graded(random_networks(count, 4, 0.0007))))
    print(f"outputs of 0.5 ± 0.001: {paid} of {5 * count} files earn for behaviour")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
