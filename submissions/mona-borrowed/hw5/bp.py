"""Backpropagation. Each matrix carries its biases in column 0."""

import argparse

import numpy as np


def tokens(filename):
    with open(filename) as handle:
        return np.array([float(token) for line in handle for token in line.split()])


def read_weights(filename, sizes):
    values = tokens(filename)
    if tuple(values[:3]) != sizes:
        raise ValueError(f"{filename} does not have sizes {sizes}")
    i, h, o = sizes
    biases, rest = values[3 : 3 + h + o], values[3 + h + o :]
    return [
        np.column_stack([biases[:h], rest[: h * i].reshape(h, i)]),
        np.column_stack([biases[h:], rest[h * i :].reshape(o, h)]),
    ]


def write_weights(filename, sizes, layers):
    units = [unit for layer in layers for unit in layer]
    with open(filename, "w") as handle:
        for line in [sizes, [unit[0] for unit in units], *(unit[1:] for unit in units)]:
            handle.write(" ".join(map("{:g}".format, line)) + "\n")


def gradients(layers, x, teacher):
    """The downhill direction for each layer, and the squared error."""
    senders, a = [], x
    for layer in layers:
        senders.append(np.append(1, a))
        a = 1 / (1 + np.exp(-layer @ senders[-1]))
    error = teacher - a
    squared, result = float(error @ error), []
    for layer, z in zip(layers[::-1], senders[::-1], strict=True):
        delta = error * a * (1 - a)
        result.insert(0, delta[:, None] * z)
        error, a = (delta @ layer)[1:], z[1:]
    return result, squared


def simulate(p, H, e, eta, m, i, o):
    values = tokens(p)
    count, n_inputs, n_outputs = map(int, values[:3])
    rows = values[3:].reshape(count, n_inputs + n_outputs)
    denominator = rows[:, n_inputs:].var(axis=0).sum() * count
    sizes = (n_inputs, H, n_outputs)
    if i:
        layers = read_weights(i, sizes)
    else:
        layers = [np.random.rand(H, n_inputs + 1) - 0.5, np.random.rand(n_outputs, H + 1) - 0.5]

    moves = [0, 0]
    for epoch in range(1, e + 1):
        np.random.shuffle(rows)
        numerator = 0
        for row in rows:
            downhill, squared = gradients(layers, row[:n_inputs], row[n_inputs:])
            numerator += squared
            for k in (0, 1):
                moves[k] = eta * downhill[k] + m * moves[k]
                layers[k] += moves[k]
        print(f"epoch {epoch} : RMSE = {numerator / denominator:g}")
    if o:
        write_weights(o, sizes, layers)


if __name__ == "__main__":
    options = argparse.ArgumentParser()
    options.add_argument("-p", required=True)
    options.add_argument("-H", required=True, type=int)
    options.add_argument("-e", default=2000, type=int)
    options.add_argument("-l", default=0.1, type=float, dest="eta")
    options.add_argument("-m", default=0.9, type=float)
    options.add_argument("-i")
    options.add_argument("-o")
    simulate(**vars(options.parse_args()))
