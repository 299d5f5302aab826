/* net.c: the network, one layer at a time */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include "net.h"

double **new_matrix(int rows, int cols)
{
    double **m = malloc(rows * sizeof *m);
    for (int i = 0; i < rows; i++)
        m[i] = calloc(cols, sizeof **m);
    return m;
}

static void layer_init(Layer *l, int fan_in, int size)
{
    l->fan_in = fan_in;
    l->size = size;
    l->w = new_matrix(size, fan_in);
    l->w_delta = new_matrix(size, fan_in);
    l->bias = calloc(size, sizeof(double));
    l->b_delta = calloc(size, sizeof(double));
    l->act = calloc(size, sizeof(double));
    l->delta = calloc(size, sizeof(double));
    for (int i = 0; i < size; i++) {
        l->bias[i] = drand48() - 0.5;
        for (int j = 0; j < fan_in; j++)
            l->w[i][j] = drand48() - 0.5;
    }
}

void net_init(Net *net, int n_in, int n_hid, int n_out)
{
    layer_init(&net->hid, n_in, n_hid);
    layer_init(&net->out, n_hid, n_out);
}

static void activate(Layer *l, const double *z)
{
    for (int i = 0; i < l->size; i++) {
        double sum = l->bias[i];
        for (int j = 0; j < l->fan_in; j++)
            sum += l->w[i][j] * z[j];
        l->act[i] = 1.0 / (1.0 + exp(-sum));
    }
}

static void adjust(Layer *l, const double *z, double eta, double alpha)
{
    for (int i = 0; i < l->size; i++) {
        for (int j = 0; j < l->fan_in; j++) {
            l->w_delta[i][j] = eta * l->delta[i] * z[j] + alpha * l->w_delta[i][j];
            l->w[i][j] += l->w_delta[i][j];
        }
        l->b_delta[i] = eta * l->delta[i] + alpha * l->b_delta[i];
        l->bias[i] += l->b_delta[i];
    }
}

/* Returns the pattern's squared error before the weights move. */
double net_train(Net *net, const double *input, const double *teacher, double eta, double alpha)
{
    Layer *hid = &net->hid, *out = &net->out;
    double sse = 0;

    activate(hid, input);
    activate(out, hid->act);
    for (int i = 0; i < out->size; i++) {
        double miss = teacher[i] - out->act[i];
        sse += miss * miss;
        out->delta[i] = miss * out->act[i] * (1 - out->act[i]);
    }
    for (int j = 0; j < hid->size; j++) {
        double sum = 0;
        for (int i = 0; i < out->size; i++)
            sum += out->w[i][j] * out->delta[i];
        hid->delta[j] = sum * hid->act[j] * (1 - hid->act[j]);
    }
    adjust(out, hid->act, eta, alpha);
    adjust(hid, input, eta, alpha);
    return sse;
}

static int get_row(FILE *f, double *row, int n)
{
    while (n-- > 0)
        if (fscanf(f, "%lf", row++) != 1)
            return 0;
    return 1;
}

int net_load(Net *net, const char *path)
{
    int in, hid, out, ok;
    FILE *f = fopen(path, "r");

    if (!f)
        return 0;
    ok = fscanf(f, "%d %d %d", &in, &hid, &out) == 3
        && in == net->hid.fan_in && hid == net->hid.size && out == net->out.size
        && get_row(f, net->hid.bias, hid) && get_row(f, net->out.bias, out);
    for (int i = 0; ok && i < hid; i++)
        ok = get_row(f, net->hid.w[i], in);
    for (int i = 0; ok && i < out; i++)
        ok = get_row(f, net->out.w[i], hid);
    fclose(f);
    return ok;
}

static void put_row(FILE *f, const double *row, int n, char end)
{
    for (int j = 0; j < n; j++)
        fprintf(f, "%g%c", row[j], j == n - 1 ? end : ' ');
}

int net_save(const Net *net, const char *path)
{
    const Layer *hid = &net->hid, *out = &net->out;
    FILE *f = fopen(path, "w");

    if (!f)
        return 0;
    fprintf(f, "%d %d %d\n", hid->fan_in, hid->size, out->size);
    put_row(f, hid->bias, hid->size, ' ');
    put_row(f, out->bias, out->size, '\n');
    for (int i = 0; i < hid->size; i++)
        put_row(f, hid->w[i], hid->fan_in, '\n');
    for (int i = 0; i < out->size; i++)
        put_row(f, out->w[i], out->fan_in, '\n');
    return fclose(f) == 0;
}
