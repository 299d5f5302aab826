# backprop. weights live in a dict keyed by (to, from), units are numbered in one sequence
import math
import random
import sys
from collections import defaultdict


def arg(flag, default=None):
    if flag in sys.argv:
        return sys.argv[sys.argv.index(flag) + 1]
    return default


with open(arg("-p")) as f:
    stuff = f.read().split()
npat, nin, nout = int(stuff[0]), int(stuff[1]), int(stuff[2])
nhid = int(arg("-H"))
rate = float(arg("-l", 0.1))
mom = float(arg("-m", 0.9))
pats = []
for p in range(npat):
    start = 3 + p * (nin + nout)
    pats.append([float(s) for s in stuff[start : start + nin + nout]])

ins = range(nin)
hids = range(nin, nin + nhid)
outs = range(nin + nhid, nin + nhid + nout)
below = dict.fromkeys(hids, ins) | dict.fromkeys(outs, hids)
lines = [[(u, "bias") for u in below]] + [[(u, v) for v in below[u]] for u in below]
keys = [key for line in lines for key in line]

w = {key: random.uniform(-2, 2) for key in keys}
if arg("-i"):
    with open(arg("-i")) as f:
        stuff = [float(s) for s in f.read().split()]
    if stuff[:3] != [nin, nhid, nout] or len(stuff) != len(keys) + 3:
        print("weights dont match!!")
        sys.exit(1)
    w = dict(zip(keys, stuff[3:], strict=True))

denom = 0
for u in outs:
    avg = sum(pat[u - nhid] for pat in pats) / npat
    denom += sum((pat[u - nhid] - avg) ** 2 for pat in pats)

last = defaultdict(float)
for ep in range(int(arg("-e", 3000))):
    random.shuffle(pats)
    err = 0
    for pat in pats:
        a = dict(enumerate(pat[:nin]), bias=1)
        for u in below:
            net = w[u, "bias"] + sum(w[u, v] * a[v] for v in below[u])
            a[u] = 1 / (1 + math.exp(-max(net, -500)))
        d = {}
        for u in outs:
            err += (pat[u - nhid] - a[u]) ** 2
            d[u] = (pat[u - nhid] - a[u]) * a[u] * (1 - a[u])
        for u in hids:
            d[u] = sum(w[o, u] * d[o] for o in outs) * a[u] * (1 - a[u])
        # print(d)
        for u, v in keys:
            last[u, v] = rate * d[u] * a[v] + mom * last[u, v]
            w[u, v] += last[u, v]
    print(f"epoch {ep + 1} : RMSE = {err / denom:g}")

if arg("-o"):
    with open(arg("-o"), "w") as f:
        f.write(f"{nin} {nhid} {nout}\n")
        for line in lines:
            f.write(" ".join(f"{w[key]:g}" for key in line) + "\n")
