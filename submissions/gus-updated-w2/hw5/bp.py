import getopt
import sys

import numpy as np

opts = dict(getopt.getopt(sys.argv[1:], "p:H:e:l:m:i:o:")[0])
H = int(opts["-H"])
epochs = int(opts.get("-e", 4000))
eta = float(opts.get("-l", 0.1))
alpha = float(opts.get("-m", 0.9))

data = np.fromfile(opts["-p"], sep=" ")
N, D, K = data[:3].astype(int)
data = data[3:].reshape(N, D + K)
inputs, targets = data[:, :D], data[:, D:]

if "-i" in opts:
    flat = np.fromfile(opts["-i"], sep=" ")
    if list(flat[:3]) != [D, H, K]:
        sys.exit("weights are the wrong size")
    flat = flat[3:]
else:
    flat = np.random.randn(H + K + H * D + K * H) * 0.3
b1, b2, W1, W2 = np.split(flat, np.cumsum([H, K, H * D]))
W1, W2 = W1.reshape(H, D), W2.reshape(K, H)
vW1 = vW2 = vb1 = vb2 = 0

for epoch in range(1, epochs + 1):
    tss = 0
    for p in np.random.permutation(N):
        hidden = 1 / (1 + np.exp(-(W1.dot(inputs[p]) + b1)))
        output = 1 / (1 + np.exp(-(W2.dot(hidden) + b2)))
        tss += ((targets[p] - output) ** 2).sum()

        # output layer
        delta2 = (targets[p] - output) * output * (1 - output)
        vW2 = eta * np.outer(delta2, hidden) + alpha * vW2
        vb2 = eta * delta2 + alpha * vb2
        W2 += vW2
        b2 += vb2

        # hidden layer
        delta1 = delta2.dot(W2) * hidden * (1 - hidden)
        vW1 = eta * np.outer(delta1, inputs[p]) + alpha * vW1
        vb1 = eta * delta1 + alpha * vb1
        W1 += vW1
        b1 += vb1
    print(f"epoch {epoch} : RMSE = {tss / (N * targets.var(axis=0).sum()):g}")

if "-o" in opts:
    with open(opts["-o"], "w") as f:
        f.write(f"{D} {H} {K}\n")
        for block in ([np.append(b1, b2)], W1, W2):
            np.savetxt(f, block, fmt="%g")
