"""A student's bp, written from the handout alone, with a switch for each way to get it wrong.

It shares nothing with the grader, so it is an independent answer to test the grader against.
Call `main` in process, or copy this file as bp.py with the settings at its foot replaced.
`mistakes` takes any mix of LISTED, VARIANTS, UNLISTED and FAULTS.
"""

import math
import random
import struct
import sys

# The mistakes that the grader names.
LISTED = (
    "updated-w2",
    "sigmoid-twice",
    "biases-not-learned",
    "no-output-slope",
    "sigmoid-sign",
    "raw-error-to-hidden",
    "no-bias-momentum",
    "no-biases",  # the unused biases are still stepped and saved
    "one-step-momentum",
    "no-hidden-slope",
    "uphill",
    "averaged-momentum",
    "same-start-weights",  # shows only without -i
    "start-weights-ignored",
    "slope-of-net",
    "rate-scales-momentum",
    "late-step",
    "bias-subtracted",  # the biases are still stepped as the handout says
    "momentum-reset",
    "no-momentum",
    "batch-update",  # one step on the summed gradient
    "doubled-gradient",
    "hidden-layer-frozen",
    "never-shuffles",
    "shuffles-once",
    "samples-with-replacement",
    "rmse-root",
    "rmse-textbook",  # tss / (patterns * outputs)
    "rmse-not-normalised",  # tss
    "rmse-after-update",  # each pattern again, straight after its update
    "rmse-shared-average",
)

# Second forms of listed mistakes. The code is the part before the colon.
VARIANTS = (
    "rmse-textbook:2",  # the root of the mean squared error
    "rmse-not-normalised:2",  # tss / 2
    "rmse-after-update:2",  # a second pass after the epoch
)

# Mistakes that the grader has no name for. Each changes the learning.
UNLISTED = (
    "net-not-cleared",  # a unit's sum starts from the previous unit's net input
    "blame-not-cleared",  # the same slip in the hidden deltas; needs two hidden units
    "last-output-only",  # = for += in the hidden delta's sum; needs two outputs
    "w2-left-out",  # the hidden delta sums the output deltas unweighted
    "hidden-slope-of-output",  # the hidden delta takes the first output's slope
    "tanh-slope",  # 1 - a * a as the sigmoid's slope
    "output-bias-index",  # output i adds bias[i], not bias[hidden + i]
    "hidden-biases-frozen",
    "bias-without-eta",
    "last-input-skipped",  # the loop that changes W1 stops a column early
    "w1-from-hidden",  # z is the receiving unit's activation, not the input
    "w2-from-net",  # z is the hidden unit's net input, not its activation
    "no-w1-momentum",
    "momentum-subtracted",
    "eta-alpha-swapped",
    "last-pattern-skipped",  # each epoch stops a pattern early
)

# Behaviour other than the arithmetic. The last two are correct programs.
FAULTS = (
    "stored-trace",
    "made-up-trace",
    "no-save",
    "saves-start-weights",
    "saves-3-decimals",
    "accepts-misfit",
    "ignores-eta-flag",
    "one-epoch-short",
    "epoch-zero",
    "chatty",
)

LAYOUTS = ("column-major", "biases-last", "output-bias-first", "biases-negated")

USAGE = "bp -p PATTERNS -H HIDDEN [-e EPOCHS] [-l ETA] [-m ALPHA] [-i START.wts] [-o END.wts]"
CONVERGED = 0.01
MOST_EPOCHS = 10_000
FLOAT = struct.Struct("f")


def single(x):
    """What a C float holds after x is stored in it."""
    try:
        return FLOAT.unpack(FLOAT.pack(x))[0]
    except OverflowError:
        return math.copysign(math.inf, x)


def divide(a, b):
    """a / b as in C, where b is never negative."""
    return a / b if b else a * math.inf


def sigmoid(net):
    try:
        return 1 / (1 + math.exp(-net))
    except OverflowError:
        return 0.0


def standardise(rows):
    """Give each column mean 0 and population sd 1. A constant column becomes 0."""
    columns = []
    for column in zip(*rows, strict=True):
        mean = sum(column) / len(column)
        sd = math.sqrt(sum((x - mean) * (x - mean) for x in column) / len(column))
        columns.append([(x - mean) / (sd or 1) for x in column])
    return [list(row) for row in zip(*columns, strict=True)]


class Weights:
    """One number for each connection: the weights, their stored steps or their gradients."""

    def __init__(self, sizes, fill=float):
        self.sizes = inputs, hidden, outputs = sizes
        self.b1 = [fill() for _ in range(hidden)]
        self.b2 = [fill() for _ in range(outputs)]
        self.w1 = [[fill() for _ in range(inputs)] for _ in range(hidden)]
        self.w2 = [[fill() for _ in range(hidden)] for _ in range(outputs)]

    def lines(self, layout):
        """The lines of a weight file, each a list of (row, index, sign)."""
        sign = -1 if layout == "biases-negated" else 1
        vectors = (self.b2, self.b1) if layout == "output-bias-first" else (self.b1, self.b2)
        biases = [[(b, i, sign) for b in vectors for i in range(len(b))]]
        matrices = []
        for w in (self.w1, self.w2):
            rows = [[(row, j, 1) for j in range(len(row))] for row in w]
            matrices += zip(*rows, strict=True) if layout == "column-major" else rows
        return matrices + biases if layout == "biases-last" else biases + matrices

    def load(self, text, layout, store):
        words = text.split()
        places = [place for line in self.lines(layout) for place in line]
        if tuple(map(int, words[:3])) != self.sizes or len(words) != 3 + len(places):
            raise ValueError("the weights do not fit the patterns")
        for (row, j, sign), word in zip(places, words[3:], strict=True):
            row[j] = store(sign * float(word))

    def text(self, layout, number_format):
        lines = [" ".join(map(str, self.sizes))]
        for line in self.lines(layout):
            lines.append(" ".join(number_format % (sign * row[j]) for row, j, sign in line))
        return "\n".join(lines) + "\n"


class Network:
    """The handout's algorithm. `store` rounds a result as the program's variables would."""

    def __init__(self, weights, eta, alpha, mistakes, store, funny_tanh):
        self.weights = weights
        self.steps = Weights(weights.sizes)
        self.gradients = Weights(weights.sizes)
        self.eta, self.alpha = (alpha, eta) if "eta-alpha-swapped" in mistakes else (eta, alpha)
        self.mistakes = mistakes
        self.store = store
        self.funny_tanh = funny_tanh

    def squash(self, net):
        if "sigmoid-sign" in self.mistakes:
            net = -net
        return 1.7159 * math.tanh(2 * net / 3) if self.funny_tanh else sigmoid(net)

    def slope(self, net, a):
        if "sigmoid-twice" in self.mistakes:
            a = self.squash(a)
        if "slope-of-net" in self.mistakes:
            a = net
        if "tanh-slope" in self.mistakes:
            return 1 - a * a
        return 2 / 3 * (1.7159 - a * a / 1.7159) if self.funny_tanh else a * (1 - a)

    def layer(self, matrix, biases, senders):
        """The net inputs and the activations of one layer."""
        nets, net = [], 0.0
        for i, row in enumerate(matrix):
            if "net-not-cleared" not in self.mistakes:
                net = 0.0
            for weight, z in zip(row, senders, strict=True):
                net = self.store(net + weight * z)
            if "no-biases" not in self.mistakes:
                sign = -1 if "bias-subtracted" in self.mistakes else 1
                net = self.store(net + sign * biases[i])
            nets.append(net)
        return nets, [self.store(self.squash(net)) for net in nets]

    def forward(self, x):
        w = self.weights
        hidden_net, hidden = self.layer(w.w1, w.b1, x)
        b2 = w.b1 + w.b2 if "output-bias-index" in self.mistakes else w.b2
        return hidden_net, hidden, *self.layer(w.w2, b2, hidden)

    def add_error(self, tss, teacher, output):
        for t, a in zip(teacher, output, strict=True):
            tss = self.store(tss + (t - a) * (t - a))
        return tss

    def measure(self, patterns):
        """The sum squared error, with no learning."""
        tss = 0.0
        for x, teacher in patterns:
            tss = self.add_error(tss, teacher, self.forward(x)[-1])
        return tss

    def hidden_deltas(self, sent_back, hidden_net, hidden, first_output_slope):
        deltas, blame = [], 0.0
        for j, (net, a) in enumerate(zip(hidden_net, hidden, strict=True)):
            if "blame-not-cleared" not in self.mistakes:
                blame = 0.0
            for row, delta in zip(self.weights.w2, sent_back, strict=True):
                if "last-output-only" in self.mistakes:
                    blame = 0.0
                weight = 1 if "w2-left-out" in self.mistakes else row[j]
                blame = self.store(blame + weight * delta)
            slope = self.slope(net, a)
            if "no-hidden-slope" in self.mistakes:
                slope = 1
            if "hidden-slope-of-output" in self.mistakes:
                slope = first_output_slope
            deltas.append(self.store(blame * slope))
        return deltas

    def learn(self, x, teacher):
        """Present one pattern. Returns the output from before the weights changed."""
        wrong = self.mistakes
        hidden_net, hidden, output_net, output = self.forward(x)
        scale = 2 if "doubled-gradient" in wrong else 1
        errors = [scale * (t - a) for t, a in zip(teacher, output, strict=True)]
        slopes = [self.slope(net, a) for net, a in zip(output_net, output, strict=True)]
        delta2 = [
            self.store(error if "no-output-slope" in wrong else error * slope)
            for error, slope in zip(errors, slopes, strict=True)
        ]
        sent_back = errors if "raw-error-to-hidden" in wrong else delta2
        z2 = hidden_net if "w2-from-net" in wrong else hidden
        w2_gradient = [[d * z for z in z2] for d in delta2]

        if "updated-w2" in wrong:
            self.change("w2", w2_gradient)
        delta1 = self.hidden_deltas(sent_back, hidden_net, hidden, slopes[0])
        if "updated-w2" not in wrong:
            self.change("w2", w2_gradient)

        w1_gradient = [
            [d * (a if "w1-from-hidden" in wrong else z) for z in x]
            for d, a in zip(delta1, hidden, strict=True)
        ]
        if "last-input-skipped" in wrong:
            w1_gradient = [row[:-1] for row in w1_gradient]
        if "hidden-layer-frozen" not in wrong:
            self.change("w1", w1_gradient)
        if "biases-not-learned" not in wrong:
            self.change("b2", [delta2])
            if not wrong & {"hidden-layer-frozen", "hidden-biases-frozen"}:
                self.change("b1", [delta1])
        return output

    def rows(self, part):
        """(weights, steps, gradients) for each row of a part. A bias vector is one row."""
        three = [getattr(each, part) for each in (self.weights, self.steps, self.gradients)]
        return [three] if part[0] == "b" else zip(*three, strict=True)

    def change(self, part, gradient):
        for (weights, steps, sums), row in zip(self.rows(part), gradient, strict=True):
            for j, g in enumerate(row):
                if "batch-update" in self.mistakes:
                    sums[j] = self.store(sums[j] + g)
                else:
                    self.step(part, weights, steps, j, g)

    def step(self, part, weights, steps, j, g):
        wrong, eta, alpha, old = self.mistakes, self.eta, self.alpha, steps[j]
        if "uphill" in wrong:
            g = -g
        if (
            "no-momentum" in wrong
            or ("no-bias-momentum" in wrong and part[0] == "b")
            or ("no-w1-momentum" in wrong and part == "w1")
        ):
            alpha = 0.0
        if "bias-without-eta" in wrong and part[0] == "b":
            eta = 1.0
        fresh, carried = eta * g, alpha * old
        if "averaged-momentum" in wrong:
            fresh *= 1 - alpha
        if "rate-scales-momentum" in wrong:
            carried *= eta
        if "momentum-subtracted" in wrong:
            carried = -carried
        new = self.store(fresh + carried)
        weights[j] = self.store(weights[j] + (old if "late-step" in wrong else new))
        steps[j] = self.store(fresh) if "one-step-momentum" in wrong else new

    def epoch(self, patterns, order):
        """Train on the patterns in this order. Returns the sum squared error."""
        if "momentum-reset" in self.mistakes:
            self.steps = Weights(self.weights.sizes)
        tss = 0.0
        for p in order:
            x, teacher = patterns[p]
            output = self.learn(x, teacher)
            if "rmse-after-update" in self.mistakes:
                output = self.forward(x)[-1]
            tss = self.add_error(tss, teacher, output)
        if "batch-update" in self.mistakes:
            for part in ("w1", "w2", "b1", "b2"):
                for weights, steps, sums in self.rows(part):
                    for j, g in enumerate(sums):
                        self.step(part, weights, steps, j, g)
            self.gradients = Weights(self.weights.sizes)
        return self.measure(patterns) if "rmse-after-update:2" in self.mistakes else tss


def orders(count, mistakes, rng):
    """The order of the patterns in each epoch, without end."""
    order = list(range(count))
    if "shuffles-once" in mistakes:
        rng.shuffle(order)
    while True:
        if "samples-with-replacement" in mistakes:
            order = rng.choices(range(count), k=count)
        elif not mistakes & {"never-shuffles", "shuffles-once"}:
            rng.shuffle(order)
        yield order[:-1] if "last-pattern-skipped" in mistakes else order


def denominator(teachers, mistakes, store):
    """What the sum squared error is divided by."""
    if "rmse-not-normalised" in mistakes:
        return 1
    if "rmse-not-normalised:2" in mistakes:
        return 2
    everything = [t for row in teachers for t in row]
    if mistakes & {"rmse-textbook", "rmse-textbook:2"}:
        return len(everything)
    columns = [everything] if "rmse-shared-average" in mistakes else zip(*teachers, strict=True)
    total = 0.0
    for column in columns:
        average = store(sum(column) / len(column))
        for t in column:
            total = store(total + (t - average) * (t - average))
    return total


def trace(network, patterns, epochs, rng):
    """Train, yielding (epoch, RMSE). With `epochs` None, stop at convergence."""
    wrong = network.mistakes
    below = denominator([teacher for _, teacher in patterns], wrong, network.store)

    def rmse(tss):
        ratio = divide(tss, below)
        return network.store(
            math.sqrt(ratio) if wrong & {"rmse-root", "rmse-textbook:2"} else ratio
        )

    if "epoch-zero" in wrong:
        yield 0, rmse(network.measure(patterns))
    last = MOST_EPOCHS if epochs is None else epochs
    if "one-epoch-short" in wrong:
        last -= 1
    order = orders(len(patterns), wrong, rng)
    error = None
    for epoch in range(1, last + 1):
        if "stored-trace" in wrong:
            error = 1.07067 / (1 + 0.05 * (epoch - 1))
        elif "made-up-trace" in wrong and epoch > 1:
            error *= 0.97
        else:
            error = rmse(network.epoch(patterns, next(order)))
        yield epoch, error
        if epochs is None and error < CONVERGED:
            return


def parse_flags(argv):
    flags = dict(zip(argv[::2], argv[1::2], strict=False))
    known = {"-p", "-H", "-e", "-l", "-m", "-i", "-o"}
    if len(argv) % 2 or not {"-p", "-H"} <= flags.keys() <= known:
        raise ValueError(f"usage: {USAGE}")
    return flags


def parse_patterns(text):
    """The input rows and the teacher rows."""
    words = text.split()
    count, inputs, outputs = map(int, words[:3])
    numbers, width = [float(word) for word in words[3:]], inputs + outputs
    if min(count, inputs, outputs) < 1 or len(numbers) != count * width:
        raise ValueError("the pattern file does not match its first line")
    rows = [numbers[p * width : (p + 1) * width] for p in range(count)]
    return [row[:inputs] for row in rows], [row[inputs:] for row in rows]


def read(name, files):
    if files is None:
        with open(name) as file:
            return file.read()
    if name not in files:
        raise FileNotFoundError(f"no such file: {name}")
    return files[name]


def write(name, text, files):
    if files is None:
        with open(name, "w") as file:
            file.write(text)
    else:
        files[name] = text


def start_weights(sizes, text, mistakes, layout, store, rng):
    """The weights in `text`, or fresh ones when it is None."""
    if text is not None:
        weights = Weights(sizes)
        try:
            weights.load(text, layout, store)
        except ValueError:
            if "accepts-misfit" not in mistakes:
                raise
        else:
            if "start-weights-ignored" not in mistakes:
                return weights
    if "same-start-weights" in mistakes:
        return Weights(sizes, lambda: 0.5)
    return Weights(sizes, lambda: store(rng.uniform(-0.5, 0.5)))


def main(
    argv,
    *,
    mistakes=(),
    float32=False,
    error_format="%g",
    weight_format="%g",
    layout=None,
    funny_tanh=False,
    normalise=False,
    default_eta=0.1,
    default_alpha=0.9,
    seed=None,
    files=None,
    out=sys.stdout,
) -> int:
    """Run bp and return its exit status. `files` (name -> text) stands in for the disk."""
    wrong = frozenset(mistakes)
    # A misspelt switch must not pass for a correct student.
    if unknown := wrong.difference(LISTED, VARIANTS, UNLISTED, FAULTS):
        raise ValueError(f"unknown mistakes: {sorted(unknown)}")
    if layout not in (None, *LAYOUTS):
        raise ValueError(f"unknown layout: {layout}")
    store = single if float32 else float
    rng = random.Random(seed)

    try:
        flags = parse_flags(argv)
        epochs = int(flags["-e"]) if "-e" in flags else None
        eta = default_eta if "ignores-eta-flag" in wrong else float(flags.get("-l", default_eta))
        alpha = float(flags.get("-m", default_alpha))
        inputs, teachers = parse_patterns(read(flags["-p"], files))
        sizes = (len(inputs[0]), int(flags["-H"]), len(teachers[0]))
        text = read(flags["-i"], files) if "-i" in flags else None
        weights = start_weights(sizes, text, wrong, layout, store, rng)
    except (OSError, ValueError) as problem:
        print(f"bp: {problem}", file=sys.stderr)
        return 1

    if normalise:
        inputs = standardise(inputs)
    if funny_tanh:
        teachers = [[2 * t - 1 for t in row] for row in teachers]
    patterns = [
        ([store(z) for z in x], [store(t) for t in teacher])
        for x, teacher in zip(inputs, teachers, strict=True)
    ]
    if "saves-3-decimals" in wrong:
        weight_format = "%.3f"
    start_text = weights.text(layout, weight_format)

    network = Network(weights, store(eta), store(alpha), wrong, store, funny_tanh)
    if "chatty" in wrong:
        print(f"Training a {sizes} net on {len(patterns)} patterns, eta = {eta}", file=out)
    for epoch, error in trace(network, patterns, epochs, rng):
        if "chatty" in wrong:
            print(f"  Epoch {epoch:4}:\trmse={error_format % error}", file=out)
            print(f"    first bias is now {weights.b1[0]:g}", file=out)
        else:
            print(f"epoch {epoch} : RMSE = {error_format % error}", file=out)

    if "-o" in flags and "no-save" not in wrong:
        stale = wrong & {"stored-trace", "made-up-trace", "saves-start-weights"}
        write(flags["-o"], start_text if stale else weights.text(layout, weight_format), files)
    return 0


SETTINGS = {}
if __name__ == "__main__":
    sys.exit(main(sys.argv[1:], **SETTINGS))
