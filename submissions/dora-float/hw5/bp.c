/* bp.c -- backprop in single precision.   cc -o bp bp.c -lm */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#define MAXU 128
#define MAXP 2048

int Npats, NI, NH, NO;
float input[MAXP][MAXU], teacher[MAXP][MAXU];
float W1[MAXU][MAXU], W2[MAXU][MAXU], bias[2 * MAXU];
float dW1[MAXU][MAXU], dW2[MAXU][MAXU], dbias[2 * MAXU];
float act[2 * MAXU], delta[2 * MAXU]; /* hiddens first, then outputs */
float eta = 0.1f, alpha = 0.9f;

void quit(char *msg)
{
  fprintf(stderr, "ERROR: %s\n", msg);
  exit(2);
}

/* the next number in the file, or a random one if there is no file */
float number(FILE *fp)
{
  float x;
  if (fp == NULL) return 2.0f * rand() / RAND_MAX - 1.0f;
  if (fscanf(fp, "%f", &x) != 1) quit("expected a number");
  return x;
}

int next_rand_index(int reset, int limit)
{
  static int bag[MAXP], left;
  int k, pick;
  if (reset) {
    for (left = 0; left < limit; left++) bag[left] = left;
    return -1;
  }
  if (left == 0) return -1;
  k = rand() % left;
  pick = bag[k];
  bag[k] = bag[--left];
  return pick;
}

void read_patterns(char *name)
{
  int p, i;
  FILE *fp = fopen(name, "r");
  if (fp == NULL) quit("no pattern file");
  Npats = number(fp);
  NI = number(fp);
  NO = number(fp);
  if (Npats > MAXP || NI > MAXU || NH > MAXU || NO > MAXU) quit("too big");
  for (p = 0; p < Npats; p++) {
    for (i = 0; i < NI; i++) input[p][i] = number(fp);
    for (i = 0; i < NO; i++) teacher[p][i] = number(fp);
  }
  fclose(fp);
}

void set_weights(char *name)
{
  int i, j;
  FILE *fp = NULL;
  if (name) {
    if ((fp = fopen(name, "r")) == NULL) quit("no weight file");
    if (number(fp) != NI || number(fp) != NH || number(fp) != NO) quit("wrong size weights");
  }
  for (i = 0; i < NH + NO; i++) bias[i] = number(fp);
  for (i = 0; i < NH; i++) for (j = 0; j < NI; j++) W1[i][j] = number(fp);
  for (i = 0; i < NO; i++) for (j = 0; j < NH; j++) W2[i][j] = number(fp);
  if (fp) fclose(fp);
}

void write_weights(char *name)
{
  int i, j;
  FILE *fp = fopen(name, "w");
  if (fp == NULL) quit("can't save");
  fprintf(fp, "%d %d %d\n", NI, NH, NO);
  for (i = 0; i < NH + NO; i++) fprintf(fp, "%g ", bias[i]);
  for (i = 0; i < NH; i++) for (j = 0; j < NI; j++) fprintf(fp, j ? "%g " : "\n%g ", W1[i][j]);
  for (i = 0; i < NO; i++) for (j = 0; j < NH; j++) fprintf(fp, j ? "%g " : "\n%g ", W2[i][j]);
  fprintf(fp, "\n");
  fclose(fp);
}

void forward(int p)
{
  int i, j;
  float net;
  for (i = 0; i < NH + NO; i++) {
    net = bias[i];
    if (i < NH) for (j = 0; j < NI; j++) net += W1[i][j] * input[p][j];
    else for (j = 0; j < NH; j++) net += W2[i - NH][j] * act[j];
    act[i] = 1 / (1 + expf(-net));
  }
}

void backward(int p)
{
  int i, j;
  for (i = NH; i < NH + NO; i++)
    delta[i] = (teacher[p][i - NH] - act[i]) * act[i] * (1 - act[i]);
  for (j = 0; j < NH; j++) {
    delta[j] = 0;
    for (i = 0; i < NO; i++) delta[j] += W2[i][j] * delta[NH + i];
    delta[j] *= act[j] * (1 - act[j]);
  }
  for (i = 0; i < NH; i++)
    for (j = 0; j < NI; j++)
      W1[i][j] += dW1[i][j] = eta * delta[i] * input[p][j] + alpha * dW1[i][j];
  for (i = 0; i < NO; i++)
    for (j = 0; j < NH; j++)
      W2[i][j] += dW2[i][j] = eta * delta[NH + i] * act[j] + alpha * dW2[i][j];
  for (i = 0; i < NH + NO; i++)
    bias[i] += dbias[i] = eta * delta[i] + alpha * dbias[i];
}

int main(int argc, char *argv[])
{
  char *pats = NULL, *from = NULL, *to = NULL;
  int i, p, n, epochs = -1;
  float avg, diff, top, bottom = 0;
  struct timeval now;

  for (i = 1; i + 1 < argc; i += 2) {
    if (!strcmp(argv[i], "-p")) pats = argv[i + 1];
    else if (!strcmp(argv[i], "-H")) NH = atoi(argv[i + 1]);
    else if (!strcmp(argv[i], "-e")) epochs = atoi(argv[i + 1]);
    else if (!strcmp(argv[i], "-l")) eta = atof(argv[i + 1]);
    else if (!strcmp(argv[i], "-m")) alpha = atof(argv[i + 1]);
    else if (!strcmp(argv[i], "-i")) from = argv[i + 1];
    else if (!strcmp(argv[i], "-o")) to = argv[i + 1];
    else quit("bad flag");
  }
  if (pats == NULL || NH <= 0) quit("need -p and -H");
  gettimeofday(&now, NULL);
  srand(now.tv_sec + now.tv_usec);
  read_patterns(pats);
  set_weights(from);

  for (i = 0; i < NO; i++) {
    for (avg = 0, p = 0; p < Npats; p++) avg += teacher[p][i];
    avg /= Npats;
    for (p = 0; p < Npats; p++) bottom += (teacher[p][i] - avg) * (teacher[p][i] - avg);
  }

  for (n = 1; n <= (epochs < 0 ? 30000 : epochs); n++) {
    top = 0;
    next_rand_index(1, Npats);
    while ((p = next_rand_index(0, Npats)) >= 0) {
      forward(p);
      for (i = 0; i < NO; i++) {
        diff = teacher[p][i] - act[NH + i];
        top += diff * diff;
      }
      backward(p);
    }
    printf("epoch %d : RMSE = %g\n", n, top / bottom);
    if (epochs < 0 && top / bottom < 0.0015f) break;
  }
  if (to) write_weights(to);
  return 0;
}
