// Filters that keep a given share of random elements. Prints each one's seconds and a checksum.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LENGTH = 1 << 16, ROUNDS = 200 };

#define KERNELS(T)                                                                   \
  __attribute__((noinline)) long compress_##T(T *out, const T *in, long n, T limit) { \
    long kept = 0;                                                                   \
    for (long i = 0; i < n; i++)                                                     \
      if (in[i] < limit) out[kept++] = in[i];                                        \
    return kept;                                                                     \
  }                                                                                  \
  __attribute__((noinline)) long expand_##T(T *out, const T *in, long n, T limit) {  \
    long taken = 0;                                                                  \
    for (long i = 0; i < n; i++)                                                     \
      if (in[i] < limit) out[i] = in[n + taken++];                                   \
    return taken;                                                                    \
  }                                                                                  \
  static void measure_##T(const char *name, long (*kernel)(T *, const T *, long, T), int percent) { \
    T *in = malloc(2 * LENGTH * sizeof(T)), *out = calloc(LENGTH, sizeof(T));        \
    for (long i = 0; i < 2 * LENGTH; i++) in[i] = rand() % 100;                      \
    uint64_t sum = 0;                                                                \
    clock_t start = clock();                                                         \
    for (int round = 0; round < ROUNDS; round++) sum += kernel(out, in, LENGTH, percent); \
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;                     \
    for (long i = 0; i < LENGTH; i++) sum = sum * 31 + (uint64_t)out[i];             \
    printf("%s %s, %d%%\t%g\t%llu\n", name, #T, percent, seconds, (unsigned long long)sum); \
    free(in), free(out);                                                             \
  }

KERNELS(int32_t)
KERNELS(float)
KERNELS(int64_t)

int main(void) {
  for (int percent = 0; percent <= 100; percent += 50) {
    measure_int32_t("compress", compress_int32_t, percent);
    measure_float("compress", compress_float, percent);
    measure_int64_t("compress", compress_int64_t, percent);
    measure_float("expand", expand_float, percent);
  }
}
