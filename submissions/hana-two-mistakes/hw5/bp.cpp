// hw5 backprop
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <random>
#include <valarray>
#include <vector>

typedef std::valarray<double> Vec;
typedef std::vector<Vec> Mat;

Vec feed(const Mat &W, const Vec &b, const Vec &z)
{
    Vec net = b;
    for (size_t i = 0; i < W.size(); i++)
        net[i] += (W[i] * z).sum();
    return 1.0 / (1.0 + std::exp(-net));
}

void update(Mat &W, Mat &dW, Vec &b, const Vec &delta, const Vec &z, double eta, double alpha)
{
    for (size_t i = 0; i < W.size(); i++) {
        dW[i] = eta * delta[i] * z + alpha * dW[i];
        W[i] += dW[i];
    }
    b += eta * delta;
}

int main(int argc, char *argv[])
{
    const char *arg[256] = {};
    for (int i = 1; i + 1 < argc; i += 2)
        arg[(unsigned char)argv[i][1]] = argv[i + 1];
    if (!arg['p'] || !arg['H']) {
        fputs("bp -p patterns -H hidden\n", stderr);
        return 1;
    }
    int nh = atoi(arg['H']), epochs = arg['e'] ? atoi(arg['e']) : 8000;
    double eta = arg['l'] ? atof(arg['l']) : 0.1, alpha = arg['m'] ? atof(arg['m']) : 0.9;

    int np, ni, no;
    std::ifstream pats(arg['p']);
    if (!(pats >> np >> ni >> no))
        return 1;
    Mat X(np, Vec(ni)), T(np, Vec(no));
    for (int p = 0; p < np; p++) {
        for (double &x : X[p]) pats >> x;
        for (double &t : T[p]) pats >> t;
    }

    Vec b1(nh), b2(no);
    Mat W1(nh, Vec(ni)), W2(no, Vec(nh)), dW1 = W1, dW2 = W2;
    std::vector<Vec *> lines = {&b1, &b2};
    for (Vec &row : W1) lines.push_back(&row);
    for (Vec &row : W2) lines.push_back(&row);

    std::mt19937 gen(std::random_device{}());
    for (Vec *line : lines)
        for (double &w : *line) w = std::uniform_real_distribution<>(-1, 1)(gen);
    if (arg['i']) {
        std::ifstream in(arg['i']);
        int a = 0, b = 0, c = 0;
        in >> a >> b >> c;
        for (Vec *line : lines)
            for (double &w : *line) in >> w;
        if (!in || a != ni || b != nh || c != no) {
            fputs("bad weight file\n", stderr);
            return 1;
        }
    }

    std::vector<int> order(np);
    std::iota(order.begin(), order.end(), 0);
    for (int e = 1; e <= epochs; e++) {
        std::shuffle(order.begin(), order.end(), gen);
        double sum = 0;
        for (int p : order) {
            Vec h = feed(W1, b1, X[p]), y = feed(W2, b2, h);
            Vec err = T[p] - y, d2 = err * y * (1.0 - y), d1(nh);
            sum += (err * err).sum();
            for (int k = 0; k < no; k++) d1 += W2[k] * d2[k];
            d1 *= h * (1.0 - h);
            update(W2, dW2, b2, d2, h, eta, alpha);
            update(W1, dW1, b1, d1, X[p], eta, alpha);
        }
        printf("epoch %d : RMSE = %g\n", e, sqrt(sum / (np * no)));
    }

    if (arg['o']) {
        std::ofstream out(arg['o']);
        out << ni << " " << nh << " " << no << "\n";
        for (Vec *line : lines) {
            for (double w : *line) out << w << " ";
            if (line != &b1) out << "\n";
        }
    }
}
