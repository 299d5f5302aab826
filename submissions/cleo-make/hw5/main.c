/* main.c: options, patterns and the epoch loop */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include "net.h"

#define USAGE "usage: bp -p pats -H hidden [-e epochs] [-l eta] [-m alpha] [-i wts] [-o wts]"

static void die(const char *why)
{
    fprintf(stderr, "bp: %s\n", why);
    exit(1);
}

static double teacher_spread(double **pats, int npats, int first, int end)
{
    double total = 0;
    for (int i = first; i < end; i++) {
        double avg = 0;
        for (int p = 0; p < npats; p++)
            avg += pats[p][i] / npats;
        for (int p = 0; p < npats; p++)
            total += (pats[p][i] - avg) * (pats[p][i] - avg);
    }
    return total;
}

static void shuffle(double **rows, int n)
{
    for (; n > 1; n--) {
        int k = lrand48() % n;
        double *tmp = rows[k];
        rows[k] = rows[n - 1];
        rows[n - 1] = tmp;
    }
}

int main(int argc, char **argv)
{
    char *pat_path = NULL, *in_path = NULL, *out_path = NULL;
    int c, npats, n_in, n_out, n_hid = 0, epochs = 50000;
    double eta = 0.1, alpha = 0.9, goal = 0.0005;
    Net net;

    while ((c = getopt(argc, argv, "p:H:e:l:m:i:o:")) != -1) {
        switch (c) {
        case 'p': pat_path = optarg; break;
        case 'H': n_hid = atoi(optarg); break;
        case 'e': epochs = atoi(optarg); goal = 0; break;
        case 'l': eta = atof(optarg); break;
        case 'm': alpha = atof(optarg); break;
        case 'i': in_path = optarg; break;
        case 'o': out_path = optarg; break;
        default: die(USAGE);
        }
    }
    if (!pat_path || n_hid < 1)
        die(USAGE);

    FILE *f = fopen(pat_path, "r");
    if (!f || fscanf(f, "%d %d %d", &npats, &n_in, &n_out) != 3)
        die("cannot read the pattern file");
    double **pats = new_matrix(npats, n_in + n_out);
    for (int p = 0; p < npats; p++)
        for (int i = 0; i < n_in + n_out; i++)
            if (fscanf(f, "%lf", &pats[p][i]) != 1)
                die("the pattern file is too short");
    fclose(f);

    srand48(time(NULL) ^ ((long)getpid() << 12));
    net_init(&net, n_in, n_hid, n_out);
    if (in_path && !net_load(&net, in_path))
        die("those weights do not fit these patterns");

    double spread = teacher_spread(pats, npats, n_in, n_in + n_out);
    for (int e = 1; e <= epochs; e++) {
        double sse = 0;
        shuffle(pats, npats);
        for (int p = 0; p < npats; p++)
            sse += net_train(&net, pats[p], pats[p] + n_in, eta, alpha);
        printf("epoch %d : RMSE = %g\n", e, sse / spread);
        if (sse / spread < goal)
            break;
    }

    if (out_path && !net_save(&net, out_path))
        die("cannot write the weights");
    return 0;
}
