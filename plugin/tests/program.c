// The tests find a line by the comment at its end.

#include <stdio.h>

enum { N = 40 };

__attribute__((noinline)) void product(int n, double a[n][n], double b[n][n], double c[n][n]) { // product
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) { // columns
      c[i][j] = 0;
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
    }
}

__attribute__((noinline)) void show(int n, double a[n][n]) {
  for (int j = 0; j < n; j++) { // noisy
    printf("%a\n", a[j][j]); // call
    for (int i = 0; i < n; i++) a[i][j] /= 64;
  }
}

// A table holds the addresses of its blocks.
__attribute__((noinline)) int threaded(const char *code) { // threaded
  static void *const steps[] = {&&stop, &&twice, &&more};
  int total = 1;
  for (int i = 0; code[i] == 2; i++) total += i;
  goto *steps[*code++];
twice:
  total *= 2;
  goto *steps[*code++];
more:
  total += 3;
  goto *steps[*code++];
stop:
  return total;
}

#ifdef __x86_64__
__attribute__((noinline, target("avx2"))) int positives(int n, int *out, const int *in) {
  int kept = 0;
  for (int i = 0; i < n; i++) // filter
    if (in[i] > 0) out[kept++] = in[i];
  return kept;
}
#endif

double a[N][N], b[N][N], c[N][N];
int numbers[N];

int main(void) {
  for (int i = 0; i < N * N; i++) a[i / N][i % N] = i % 7 * 0.1, b[i / N][i % N] = i % 5 * 0.01;
  product(N, a, b, c);
  show(N, c);
  product(N, a, b, b);
  show(N, b);
  printf("%d\n", threaded("\2\2\1\2\1"));
#ifdef __x86_64__
  for (int i = 0; i < N; i++) numbers[i] = i * i % 11 - 4;
  if (__builtin_cpu_supports("avx2"))
    for (int i = 0, kept = positives(N, numbers, numbers); i < kept; i++) printf("%d\n", numbers[i]);
#endif
}
