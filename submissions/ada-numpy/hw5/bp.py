"""Homework 5: a two layer sigmoid network trained by online backprop with momentum."""

import argparse
import sys

import numpy as np


def sigmoid(net):
    return 1 / (1 + np.exp(-net))


def read_numbers(path):
    with open(path) as f:
        words = f.read().split()
    return [int(w) for w in words[:3]], np.array(words[3:], dtype=float)


class Net:
    def __init__(self, n_in, n_hid, n_out, rng):
        self.shape = [n_in, n_hid, n_out]
        self.b1 = rng.uniform(-0.5, 0.5, n_hid)
        self.b2 = rng.uniform(-0.5, 0.5, n_out)
        self.W1 = rng.uniform(-0.5, 0.5, (n_hid, n_in))
        self.W2 = rng.uniform(-0.5, 0.5, (n_out, n_hid))
        self.params = [self.b1, self.b2, self.W1, self.W2]  # in file order
        self.velocity = [np.zeros_like(p) for p in self.params]

    def load(self, path):
        shape, values = read_numbers(path)
        if shape != self.shape or len(values) != sum(p.size for p in self.params):
            sys.exit(f"{path} is not a {self.shape} network")
        for p in self.params:
            p[...] = values[: p.size].reshape(p.shape)
            values = values[p.size :]

    def save(self, path):
        with open(path, "w") as f:
            print(*self.shape, file=f)
            for row in [np.concatenate([self.b1, self.b2]), *self.W1, *self.W2]:
                print(*(f"{w:g}" for w in row), file=f)

    def train(self, x, t, eta, alpha):
        """Learn one pattern and return its squared error from before the update."""
        h = sigmoid(self.W1 @ x + self.b1)
        y = sigmoid(self.W2 @ h + self.b2)
        d_out = (t - y) * y * (1 - y)
        d_hid = (self.W2.T @ d_out) * h * (1 - h)
        grads = [d_hid, d_out, np.outer(d_hid, x), np.outer(d_out, h)]
        for p, v, g in zip(self.params, self.velocity, grads, strict=True):
            v[...] = eta * g + alpha * v
            p += v
        return np.sum((t - y) ** 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-p", dest="patterns", required=True)
    parser.add_argument("-H", dest="hidden", type=int, required=True)
    parser.add_argument("-e", dest="epochs", type=int, help="default: until RMSE < 0.001")
    parser.add_argument("-l", dest="eta", type=float, default=0.1)
    parser.add_argument("-m", dest="alpha", type=float, default=0.9)
    parser.add_argument("-i", dest="load")
    parser.add_argument("-o", dest="save")
    args = parser.parse_args()

    (n, n_in, n_out), data = read_numbers(args.patterns)
    X, T = np.hsplit(data.reshape(n, n_in + n_out), [n_in])
    variance = np.sum((T - T.mean(axis=0)) ** 2)

    rng = np.random.default_rng()
    net = Net(n_in, args.hidden, n_out, rng)
    if args.load:
        net.load(args.load)

    for epoch in range(20000 if args.epochs is None else args.epochs):
        sse = sum(net.train(X[p], T[p], args.eta, args.alpha) for p in rng.permutation(n))
        print(f"epoch {epoch + 1} : RMSE = {sse / variance:g}")
        if args.epochs is None and sse / variance < 0.001:
            break

    if args.save:
        net.save(args.save)


if __name__ == "__main__":
    main()
