"""Finds weight files that are one network in disguise. It is evidence for a person, no more."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from grader.results import Similar
from reference.network import Array, Network

# Two roundings to three decimals, or one truncation.
_TOLERANCE = 1.05e-3
# Honest runs of a smaller network end up alike, so one such file only corroborates.
_TELLING_SIZE = 20
_TELLING_FILES = 3
# Pairing units up takes time as the square of their number, so more are compared in their order.
_MOST_PAIRED = 1000
_INNOCENT = (
    "Innocent explanations: the students worked together with permission, started from the same"
    " given weights, or used an unseeded random generator, which in C and MATLAB gives everyone"
    " the same numbers. No points were deducted."
)

Networks = Mapping[str, Network]  # by file name


def looks_typed(network: Network) -> bool:
    return all((2 * value).is_integer() for value in map(float, network.values))


def _units(network: Network) -> Array:
    """A row for each hidden unit. Negating a row, and mending the output bias, changes nothing."""
    return np.hstack([network.hidden_bias.T, network.w1, network.w2.T])


def _signature(network: Network) -> Array:
    """The sorted sizes of the weights, which no reordering or flip changes."""
    biases = network.values[: network.sizes.hidden]
    return np.sort(np.abs(np.concatenate([biases, network.values[network.sizes.biases :]])))


def _gap(one: Network, other: Network) -> float:
    """The largest difference in any weight once units are paired up, or infinity if they can't."""
    if one.sizes != other.sizes:
        return np.inf
    worst, free = 0.0, _units(other)
    in_order = float(np.abs(_units(one) - free).max())
    if not in_order or len(free) > _MOST_PAIRED:
        return in_order if in_order <= _TOLERANCE else np.inf
    for unit in _units(one):
        gaps = np.minimum(np.abs(free - unit).max(axis=1), np.abs(free + unit).max(axis=1))
        worst = max(worst, float(gaps.min()))
        if worst > _TOLERANCE:
            return np.inf
        free = np.delete(free, gaps.argmin(), axis=0)
    return worst


def _telling_sets(networks: Networks) -> Iterator[tuple[str, ...]]:
    """The sets of files that two students would not share by chance."""
    small = tuple(name for name, net in networks.items() if net.sizes.total < _TELLING_SIZE)
    yield from ((name,) for name in networks if name not in small)
    if len(small) >= _TELLING_FILES:
        yield small


def _groups(ids: list[str], files: Sequence[str], of: Mapping[str, Networks]) -> list[list[str]]:
    """Sorts by one weight, so that each student is compared with a few close leaders alone."""
    signatures = np.array([np.concatenate([_signature(of[id][f]) for f in files]) for id in ids])
    column = np.ptp(np.sort(signatures, axis=0)[len(ids) // 4 : -(len(ids) // 4) or None], axis=0)
    keys = signatures[:, column.argmax()].tolist()
    groups: dict[int, list[str]] = {}
    near: list[int] = []
    for index in sorted(range(len(ids)), key=keys.__getitem__):
        near = [leader for leader in near if keys[index] - keys[leader] <= _TOLERANCE]
        gaps = np.abs(signatures[near] - signatures[index]).max(axis=1).tolist() if near else []
        for leader, gap in zip(near, gaps, strict=True):
            ours, theirs = of[ids[index]], of[ids[leader]]
            if gap <= _TOLERANCE and all(_gap(ours[f], theirs[f]) <= _TOLERANCE for f in files):
                groups[leader].append(ids[index])
                break
        else:
            groups[index] = [ids[index]]
            near.append(index)
    return [group for group in groups.values() if len(group) > 1]


def find_similar(current: Mapping[str, Networks], earlier: Mapping[str, Networks]) -> list[Similar]:
    """Groups of students, by id, that include someone in the current class."""
    everyone = {**earlier, **current}
    # Round numbers come from the textbook, and say nothing about who saw whose files.
    trained = {
        id: {name: network for name, network in networks.items() if not looks_typed(network)}
        for id, networks in everyone.items()
    }
    comparable: dict[tuple[tuple[str, ...], object], list[str]] = {}
    for id, networks in trained.items():
        for files in _telling_sets(networks):
            sizes = tuple(networks[name].sizes for name in files)
            comparable.setdefault((files, sizes), []).append(id)
    groups = {
        tuple(sorted(group)): group[0]
        for (files, _), ids in comparable.items()
        if len(ids) > 1
        for group in _groups(ids, files, trained)
        if any(id in current for id in group)
    }
    return [_evidence(ids, groups[ids], trained) for ids in sorted(groups)]


def _evidence(ids: tuple[str, ...], leader: str, of: Mapping[str, Networks]) -> Similar:
    gaps = {
        name: max(_gap(of[id][name], network) if name in of[id] else np.inf for id in ids)
        for name, network in of[leader].items()
    }
    shared = {name: gap for name, gap in gaps.items() if gap <= _TOLERANCE}
    facts = "; ".join(
        f"{name} ({of[leader][name].sizes}) " + (f"to within {gap:.1g}" if gap else "exactly")
        for name, gap in shared.items()
    )
    evidence = f"Up to the order and signs of the hidden units, the weights agree: {facts}."
    return Similar(ids, tuple(shared), f"{evidence} {_INNOCENT}")
