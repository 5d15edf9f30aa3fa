// Each function is followed by what the rewrites do to it, in order, and by what they refuse.

double grid[100][100], other[100][100], sums[100];
void observe(void);

void product(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 0;
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
    }
}
// edits: copy split swap

void product_in_a_register(int n, int m, float *a, float *b, float *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * m + j];
      c[i * m + j] = sum * 3;
    }
}
// edits: copy keep split split swap

void outermost_along_the_rows(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++)
      for (int i = 0; i < n; i++) c[i][j] += a[i][k] * b[k][j];
}
// edits: copy swap swap

void rows_of_unknown_length(int n, int m, int row, double *a) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) a[i * row + j] *= 2;
}
// edits: copy swap

void column_sums(int n) {
  for (int j = 0; j < 100; j++) {
    double sum = sums[j];
    for (int k = 0; k < n; k++) sum += grid[k][j];
    sums[j] = sum;
  }
}
// edits: keep swap

void load_between(int n) {
  for (int j = 0; j < 100; j++) {
    double scale = sums[j];
    for (int k = 0; k < n; k++) grid[k][j] *= scale;
  }
}
// edits: swap

void growing_triangle(void) {
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < i; j++) grid[j][i] += other[j][i];
}
// edits: swap

void shrinking_triangle(void) {
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 100 - i; j++) grid[j][i] += other[j][i];
}
// edits: swap

void receding_triangle(void) {
  for (int i = 0; i < 100; i++)
    for (int j = i; j < 100; j++) grid[j][i] += other[j][i];
}
// edits: swap

void receding_triangle_with_a_dependence(void) {
  for (int i = 1; i < 99; i++)
    for (int j = i; j < 99; j++) grid[j][i] += grid[j + 1][i - 1];
}
// edits:

void triangle_with_a_start_that_is_not_affine(void) {
  for (int i = 0; i < 100; i++)
    for (int j = 0, k = i * (i + 1) / 2; j <= i; j++, k++) grid[j][i] = k;
}
// edits:

void load_feeds_the_next_iteration(int n) {
  double previous = 0;
  for (int j = 0; j < 100; j++) {
    for (int k = 0; k < n; k++) grid[k][j] += previous;
    previous = sums[j];
  }
}
// edits:

void sum_starts_from_another(int n) {
  double first;
  int j = 0;
  do {
    first = 0;
    for (int k = 0; k < n; k++) first += grid[k][j];
    sums[j] = first;
  } while (++j < 100);
  for (j = 0; j < 100; j++) {
    double second = first;
    for (int k = 0; k < n; k++) second += other[k][j];
    sums[j] = second;
  }
}
// edits: keep keep split split split swap swap

void already_along_the_rows(int n, double a[n][n], double b[n][n]) {
  for (int i = 0; i < n; i++) {
    a[i][0] = 0;
    for (int j = 0; j < n; j++) a[i][j] += b[i][j];
  }
}
// edits:

void swap_would_make_a_chain(int n) {
  for (int k = 0; k < n; k++)
    for (int j = 0; j < 100; j++) sums[j] += grid[j][k];
}
// edits:

void cell_is_read_meanwhile(int n) {
  for (int j = 0; j < 100; j++) {
    double sum = sums[j];
    for (int k = 0; k < n; k++) sum += grid[k][j] * sums[k];
    sums[j] = sum;
  }
}
// edits:

void dependence_leads_back(int n) {
  for (int j = 1; j < 100; j++) {
    for (int k = 0; k < n; k++) grid[k][j] += sums[j - 1];
    sums[j] = grid[0][j];
  }
}
// edits:
// refused: leads back across the cut

void dependence_leads_on(int n) {
  for (int j = 1; j < 100; j++) {
    sums[j] = j;
    for (int k = 0; k < n; k++) grid[k][j] += sums[j - 1];
  }
}
// edits: split swap

void sum_has_no_cell(int n, double a[n][n], double *b) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    for (int k = 0; k < n; k++) sum += a[k][j];
    b[j] += sum;
  }
}
// edits:
// refused: no cell to go to

void call_between(int n, double a[n][n]) {
  for (int j = 0; j < n; j++) {
    observe();
    for (int k = 0; k < n; k++) a[k][j] = 0;
  }
}
// edits:
// refused: may have an effect

__attribute__((minsize)) void stays_small(int n, double a[n][n], double b[n][n]) {
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++) a[k][j] = b[k][j];
}
// edits:

#ifdef __x86_64__
#define FILTER(name, features, T) __attribute__((target(features))) long name(long n, T *out, T *in)

FILTER(bytes_with_vbmi2, "avx512vl,avx512vbmi2", char) {
  long kept = 0;
  for (long i = 0; i < n; i++)
    if (in[i]) out[kept++] = in[i];
  return kept;
}
// edits: run

FILTER(bytes_with_avx2, "avx2", char) {
  long kept = 0;
  for (long i = 0; i < n; i++)
    if (in[i]) out[kept++] = in[i];
  return kept;
}
// edits:
// refused: no instructions that would gain

FILTER(words_with_sse, "sse4.2", int) {
  long kept = 0;
  for (long i = 0; i < n; i++)
    if (in[i]) out[kept++] = in[i];
  return kept;
}
// edits:
// refused: no instructions that would gain

FILTER(division_may_trap, "avx2", int) {
  long kept = 0;
  for (long i = 0; i < n; i++)
    if (in[i]) out[kept++] = 100 / in[i];
  return kept;
}
// edits:
// refused: has no vector form

FILTER(feeds_itself, "avx2", int) {
  long kept = 0;
  for (long i = 0; i < n; i++) {
    if (in[i]) out[kept++] = i;
    in[i + 1] = in[i] / 2;
  }
  return kept;
}
// edits:
// refused: feeds a later iteration

FILTER(packed_load_is_only_used_after, "avx2", int) {
  long kept = 0, last, i = 0;
  do {
    last = 0;
    if (in[i]) last = in[n + kept], out[kept++] = i;
  } while (++i < n);
  return last;
}
// edits: run

FILTER(told_not_to, "avx2", int) {
  long kept = 0;
#pragma clang loop vectorize(disable)
  for (long i = 0; i < n; i++)
    if (in[i]) out[kept++] = in[i];
  return kept;
}
// edits:
// refused: it is to stay small, or scalar
#endif
