"""The program presents the patterns in a fresh order each epoch."""

from grader.checks.program._evidence import proof, report, unproven
from grader.checks.verdict import Verdict, failed, passed
from grader.diagnosis.examination import GENTLE_ETA, Examination
from grader.diagnosis.probe import Probe
from grader.diagnosis.replay import Replay
from grader.findings import Code

_SHUFFLE = "Draw a new random permutation of the patterns at the start of every epoch."
NEVER_SHUFFLES = Code(
    "never-shuffles", "error", "The patterns come in the file's order in every epoch.", _SHUFFLE
)
SHUFFLES_ONCE = Code(
    "shuffles-once",
    "error",
    "The patterns are shuffled, but into the same order in every epoch.",
    f"{_SHUFFLE} Seed the generator only once.",
)
NOT_RANDOM = Code(
    "order-not-random",
    "error",
    "The order of the patterns changes, but it only rotates, or takes turns between two orders.",
    _SHUFFLE,
)
# Over this many epochs, a fair shuffle falls into such a pattern once in 200,000 times.
_TELLING_EPOCHS = 8


def _is_a_pattern(orders: tuple[tuple[int, ...], ...]) -> bool:
    cycles = {order[order.index(0) :] + order[: order.index(0)] for order in orders}
    return len(orders) >= _TELLING_EPOCHS and (len(cycles) == 1 or len(set(orders)) <= 2)


def check(exam: Examination) -> Verdict:
    found = exam.diagnosis
    if not found:
        return passed() if exam.contrasts.shuffles() else unproven(exam)
    rule = found.hypothesis
    for mistake in rule.failing("shuffles"):
        return failed(report(mistake.code, mistake.code.meaning, found.seen, proof(found)))
    replay = exam.main
    if len(replay.program(rule).orders(len(exam.probe.patterns))) == 1:
        return unproven(exam)  # The mistake in its learning hides the order.
    if rule.is_wild:
        # At the probe's rate it overflows, or saturates until every order gives the same weights.
        replay = Replay(exam.run(exam.probe._replace(eta=GENTLE_ETA / 10)))
    order = replay.fixed_order(rule, by_weights=found.weights)
    if order is None and rule.is_wild and rule.failing("algorithm"):
        match = replay.follow(rule) if found.trace and replay.seen.trace else None
        if match and not match.trace and not match.capped:
            return unproven(exam)  # It ran away even so, and nothing shows its order.
    if order is None and not rule.is_wild and _is_a_pattern(found.orders):
        listed = " ".join("".join(str(index + 1) for index in each) for each in found.orders)
        return failed(report(NOT_RANDOM, f"The epochs used the orders {listed}.", found.seen))
    if order is None:
        return passed()
    if order != sorted(order):
        code = SHUFFLES_ONCE
    else:
        # One shuffle in 24 leaves four patterns as they were, so look once more.
        again = Replay(exam.run(Probe.draw(exam.rng)._replace(eta=replay.seen.probe.eta)))
        order = again.fixed_order(rule, by_weights=found.weights) or order
        code = NEVER_SHUFFLES if order == sorted(order) else SHUFFLES_ONCE
    listed = ", ".join(str(index + 1) for index in order)
    return failed(report(code, f"Every epoch used the order {listed}.", replay.seen))
