#ifndef NET_H
#define NET_H

typedef struct {
    int fan_in, size;
    double **w, **w_delta;
    double *bias, *b_delta;
    double *act, *delta;
} Layer;

typedef struct {
    Layer hid, out;
} Net;

double **new_matrix(int rows, int cols);
void net_init(Net *net, int n_in, int n_hid, int n_out);
int net_load(Net *net, const char *path); /* both return 0 on failure */
int net_save(const Net *net, const char *path);
double net_train(Net *net, const double *input, const double *teacher, double eta, double alpha);

#endif
