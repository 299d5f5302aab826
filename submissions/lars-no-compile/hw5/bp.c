/* Homework 5. All the weights sit in one array, in the order of the weight file. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define B1(j) (j)
#define B2(k) (nh + (k))
#define W1(j, i) (nh + no + (j) * ni + (i))
#define W2(k, j) (nh + no + nh * ni + (k) * nh + (j))
#define CHECK(ok, why) if (!(ok)) { fprintf(stderr, "%s\n", why); exit(1); }

static int np, ni, nh, no;
static double eta = 0.1, alpha = 0.9, *w, *dw;

static void move(int at, double gradient)
{
	dw[at] = eta * gradient + alpha * dw[at];
	w[at] += dw[at]
}

static double learn(const double *x, const double *t)
{
	double h[nh], back[nh], sse = 0;

	for (int j = 0; j < nh; j++) {
		double net = w[B1(j)];
		for (int i = 0; i < ni; i++)
			net += w[W1(j, i)] * x[i];
		h[j] = 1 / (1 + exp(-net));
		back[j] = 0;
	}
	for (int k = 0; k < no; k++) {
		double net = w[B2(k)];
		for (int j = 0; j < nh; j++)
			net += w[W2(k, j)] * h[j];
		double y = 1 / (1 + exp(-net)), delta = (t[k] - y) * y * (1 - y);
		sse += (t[k] - y) * (t[k] - y);
		for (int j = 0; j < nh; j++) {
			back[j] += w[W2(k, j)] * delta;
			move(W2(k, j), delta * h[j]);
		}
		move(B2(k), delta);
	}
	for (int j = 0; j < nh; j++) {
		double delta = back[j] * h[j] * (1 - h[j]);
		for (int i = 0; i < ni; i++)
			move(W1(j, i), delta * x[i]);
		move(B1(j), delta);
	}
	return sse;
}

int main(int argc, char **argv)
{
	FILE *pats = NULL, *start = NULL;
	char *save = NULL;
	int epochs = 6000;

	for (int a = 1; a + 1 < argc; a += 2)
		switch (argv[a][1]) {
		case 'p': pats = fopen(argv[a + 1], "r"); break;
		case 'i': CHECK(start = fopen(argv[a + 1], "r"), "no such weights"); break;
		case 'o': save = argv[a + 1]; break;
		case 'H': nh = atoi(argv[a + 1]); break;
		case 'e': epochs = atoi(argv[a + 1]); break;
		case 'l': eta = atof(argv[a + 1]); break;
		case 'm': alpha = atof(argv[a + 1]); break;
		}
	CHECK(nh > 0 && pats && fscanf(pats, "%d%d%d", &np, &ni, &no) == 3, "need -p and -H");

	double data[np][ni + no], denom = 0;
	int order[np], count = W2(no, 0);
	for (int p = 0; p < np; p++)
		for (int i = 0; i < ni + no; i++)
			CHECK(fscanf(pats, "%lf", &data[p][i]) == 1, "bad patterns");
	for (int k = ni; k < ni + no; k++) {
		double sum = 0, squares = 0;
		for (int p = 0; p < np; p++) {
			sum += data[p][k];
			squares += data[p][k] * data[p][k];
		}
		denom += squares - sum * sum / np;
	}

	srand(time(NULL) + 1000 * getpid());
	w = calloc(count, sizeof *w);
	dw = calloc(count, sizeof *dw);
	for (int n = 0; n < count; n++)
		w[n] = (double)rand() / RAND_MAX - 0.5;
	if (start) {
		int a, b, c;
		CHECK(fscanf(start, "%d%d%d", &a, &b, &c) == 3 && a == ni && b == nh && c == no, "wrong sizes");
		for (int n = 0; n < count; n++)
			CHECK(fscanf(start, "%lf", &w[n]) == 1, "bad weights");
	}

	for (int e = 1; e <= epochs; e++) {
		double sse = 0;
		for (int p = 0; p < np; p++) {
			int q = rand() % (p + 1);
			order[p] = q < p ? order[q] : p;
			order[q] = p;
		}
		for (int p = 0; p < np; p++)
			sse += learn(data[order[p]], data[order[p]] + ni);
		printf("epoch %d : RMSE = %g\n", e, sse / denom);
	}

	if (save) {
		FILE *f = fopen(save, "w");
		CHECK(f, "cannot save");
		fprintf(f, "%d %d %d\n", ni, nh, no);
		for (int n = 0, row = 0; row <= nh + no; row++)
			for (int left = row == 0 ? nh + no : row <= nh ? ni : nh; left--; n++)
				fprintf(f, left ? "%g " : "%g\n", w[n]);
		fclose(f);
	}
	return 0;
}
