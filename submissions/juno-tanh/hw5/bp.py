"""bp with the funny tanh extra credit (--tanh)."""

from argparse import ArgumentParser
from itertools import islice
from math import exp, tanh
from random import gauss, sample
from statistics import pvariance

# (activation function, its slope in terms of the activation)
SIGMOID = (lambda x: 1 / (1 + exp(min(-x, 700))), lambda a: a * (1 - a))
FUNNY_TANH = (lambda x: 1.7159 * tanh(2 * x / 3), lambda a: 2 / 3 * (1.7159 - a * a / 1.7159))


class Neuron:
    def __init__(self, fan_in):
        self.w = [gauss(0, 0.3) for _ in range(fan_in + 1)]  # w[0] is the bias
        self.dw = [0.0] * (fan_in + 1)

    def net(self, z):
        return sum(w * v for w, v in zip(self.w, [1, *z], strict=True))

    def update(self, delta, z, eta, alpha):
        for j, v in enumerate([1, *z]):
            self.dw[j] = eta * delta * v + alpha * self.dw[j]
            self.w[j] += self.dw[j]


def stream(path):
    with open(path) as file:
        return map(float, file.read().split())


def main():
    cli = ArgumentParser(description=__doc__)
    cli.add_argument("-p", required=True, help="pattern file")
    cli.add_argument("-H", required=True, type=int, help="hidden units")
    cli.add_argument("-e", type=int, default=2500, help="epochs")
    cli.add_argument("-l", type=float, default=0.1, help="learning rate")
    cli.add_argument("-m", type=float, default=0.9, help="momentum")
    cli.add_argument("-i", help="weights to start from")
    cli.add_argument("-o", help="where to save the weights")
    cli.add_argument("--tanh", action="store_true", help="funny tanh, with targets of -1 and 1")
    args = cli.parse_args()
    f, slope = FUNNY_TANH if args.tanh else SIGMOID

    numbers = stream(args.p)
    n, n_in, n_out = map(int, islice(numbers, 3))
    examples = [(list(islice(numbers, n_in)), list(islice(numbers, n_out))) for _ in range(n)]
    if args.tanh:
        examples = [(x, [2 * t - 1 for t in ts]) for x, ts in examples]
    norm = n * sum(pvariance([ts[k] for _, ts in examples]) for k in range(n_out))

    hiddens = [Neuron(n_in) for _ in range(args.H)]
    outputs = [Neuron(args.H) for _ in range(n_out)]
    neurons = hiddens + outputs
    if args.i:
        numbers = stream(args.i)
        if list(islice(numbers, 3)) != [n_in, args.H, n_out]:
            cli.error("the weights are for a different network")
        for neuron in neurons:
            neuron.w[0] = next(numbers)
        for neuron in neurons:
            neuron.w[1:] = [next(numbers) for _ in neuron.w[1:]]

    for epoch in range(1, args.e + 1):
        total = 0
        for x, ts in sample(examples, n):
            h = [f(neuron.net(x)) for neuron in hiddens]
            d_out = []
            for neuron, t in zip(outputs, ts, strict=True):
                y = f(neuron.net(h))
                total += (t - y) ** 2
                d_out.append((t - y) * slope(y))
            for j, neuron in enumerate(hiddens):
                back = sum(outputs[k].w[j + 1] * d for k, d in enumerate(d_out))
                neuron.update(back * slope(h[j]), x, args.l, args.m)
            for neuron, d in zip(outputs, d_out, strict=True):
                neuron.update(d, h, args.l, args.m)
        print(f"epoch {epoch} : RMSE = {total / norm:g}")

    if args.o:
        with open(args.o, "w") as file:
            print(n_in, args.H, n_out, file=file)
            print(" ".join(f"{neuron.w[0]:g}" for neuron in neurons), file=file)
            for neuron in neurons:
                print(" ".join(f"{w:g}" for w in neuron.w[1:]), file=file)


if __name__ == "__main__":
    main()
