// Backpropagation, with each unit as an object that owns its incoming connections.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

using namespace std;

mt19937 rng{random_device{}()};
double eta = 0.1, momentum = 0.9;

struct Link {
    double value = normal_distribution<>(0, 0.4)(rng);
    double change = 0;

    void nudge(double gradient) {
        change = eta * gradient + momentum * change;
        value += change;
    }
};

struct Unit {
    Link bias;
    vector<Link> in;
    double activation = 0, delta = 0;

    explicit Unit(size_t fanIn) : in(fanIn) {}

    double fire(const vector<double>& z) {
        double net = bias.value;
        for (size_t j = 0; j < in.size(); ++j) net += in[j].value * z[j];
        return activation = 1 / (1 + exp(-net));
    }
    void blame(double error) { delta = error * activation * (1 - activation); }
    void learn(const vector<double>& z) {
        bias.nudge(delta);
        for (size_t j = 0; j < in.size(); ++j) in[j].nudge(delta * z[j]);
    }
};

struct Pattern {
    vector<double> input, target;
};

class Network {
    size_t nIn, nHid, nOut;
    vector<Unit> units;  // hidden units, then output units

public:
    Network(size_t i, size_t h, size_t o) : nIn(i), nHid(h), nOut(o) {
        for (size_t u = 0; u < h + o; ++u) units.emplace_back(u < h ? i : h);
    }

    double present(const Pattern& p) {
        vector<double> hidden(nHid), back(nHid);
        for (size_t j = 0; j < nHid; ++j) hidden[j] = units[j].fire(p.input);
        double squared = 0;
        for (size_t k = 0; k < nOut; ++k) {
            Unit& out = units[nHid + k];
            double error = p.target[k] - out.fire(hidden);
            squared += error * error;
            out.blame(error);
            for (size_t j = 0; j < nHid; ++j) back[j] += out.in[j].value * out.delta;
        }
        for (size_t j = 0; j < nHid; ++j) units[j].blame(back[j]);
        for (size_t u = 0; u < units.size(); ++u) units[u].learn(u < nHid ? p.input : hidden);
        return squared;
    }

    void load(const string& name) {
        ifstream file(name);
        size_t i = 0, h = 0, o = 0;
        file >> i >> h >> o;
        for (Unit& u : units) file >> u.bias.value;
        for (Unit& u : units)
            for (Link& l : u.in) file >> l.value;
        if (!file || i != nIn || h != nHid || o != nOut)
            throw runtime_error(name + " does not match the network");
    }

    // A stream's default number format is the same as %g.
    void save(const string& name) const {
        ofstream file(name);
        file << nIn << ' ' << nHid << ' ' << nOut << '\n';
        for (const Unit& u : units) file << u.bias.value << (&u == &units.back() ? '\n' : ' ');
        for (const Unit& u : units)
            for (const Link& l : u.in) file << l.value << (&l == &u.in.back() ? '\n' : ' ');
    }
};

vector<Pattern> readPatterns(const string& name) {
    ifstream file(name);
    size_t n = 0, in = 0, out = 0;
    file >> n >> in >> out;
    vector<Pattern> patterns(n, {vector<double>(in), vector<double>(out)});
    for (Pattern& p : patterns) {
        for (double& x : p.input) file >> x;
        for (double& t : p.target) file >> t;
    }
    if (!file || n == 0) throw runtime_error("cannot read " + name);
    return patterns;
}

int main(int argc, char** argv) try {
    map<string, string> opt;
    for (int a = 1; a + 1 < argc; a += 2) opt[argv[a]] = argv[a + 1];
    if (!opt.count("-p") || !opt.count("-H")) throw runtime_error("-p and -H are required");
    if (opt.count("-l")) eta = stod(opt["-l"]);
    if (opt.count("-m")) momentum = stod(opt["-m"]);
    const bool fixedLength = opt.count("-e");
    const int epochs = fixedLength ? stoi(opt["-e"]) : 25000;

    vector<Pattern> patterns = readPatterns(opt["-p"]);
    const size_t nOut = patterns[0].target.size();
    Network net(patterns[0].input.size(), stoi(opt["-H"]), nOut);
    if (opt.count("-i")) net.load(opt["-i"]);

    double baseline = 0;
    for (size_t k = 0; k < nOut; ++k) {
        double sum = 0;
        for (const Pattern& p : patterns) sum += p.target[k];
        for (const Pattern& p : patterns) baseline += pow(p.target[k] - sum / patterns.size(), 2);
    }

    for (int epoch = 1; epoch <= epochs; ++epoch) {
        shuffle(patterns.begin(), patterns.end(), rng);
        double squared = 0;
        for (const Pattern& p : patterns) squared += net.present(p);
        cout << "epoch " << epoch << " : RMSE = " << squared / baseline << '\n';
        if (!fixedLength && squared / baseline < 0.0008) break;
    }
    if (opt.count("-o")) net.save(opt["-o"]);
} catch (const exception& e) {
    cerr << "bp: " << e.what() << endl;
    return 1;
}
