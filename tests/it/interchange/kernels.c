// Nests that walk their arrays by columns. All but the last two can be swapped.
int printf(const char *, ...);
#define KERNEL __attribute__((noinline))

enum { N = 40 };
double grid[N][N], other[N][N], first[N * N * N], second[N * N];
int counts[N * N];

KERNEL void fixed(void) {
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++) grid[i][j] += 2 * other[i][j];
}

KERNEL void stencil(int n) {
  for (int j = 1; j < N; j++)
    for (int i = 1; i < n; i++) grid[i][j] = grid[i - 1][j - 1] / 2 + other[i][j];
}

KERNEL void corner(int n, int m) {
  if (m > N) return;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) grid[i][j] = grid[i][j] / 2 + j;
}

KERNEL void variable(int n, int m, double a[restrict n][m], double b[restrict n][m]) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) a[i][j] += b[i][j];
}

KERNEL void flat(int n, int m, double *restrict a, const double *restrict weight) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) a[i * m + j] *= weight[j];
}

KERNEL long total(long n, long m, const int *a) {
  long sum = 0;
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++) sum += a[i * m + j];
  return sum;
}

KERNEL void cube(long n, double a[restrict n][n][n]) {
  for (long k = 0; k < n; k++)
    for (long j = 0; j < n; j++)
      for (long i = 0; i < n; i++) a[i][j][k] += i - k;
}

KERNEL void skewed(void) {
  for (int j = 1; j < N; j++)
    for (int i = 0; i < N - 1; i++) grid[i][j] = grid[i + 1][j - 1] + 1;
}

// Nothing says that a row holds m elements.
KERNEL void overlapping(int n, int m, int row, double *a) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) a[i * row + j] = a[i * row + j] / 2 + i;
}

KERNEL double hash(const double *a, int length) {
  double sum = 0;
  for (int at = 0; at < length; at++) sum = sum / 1.001 + a[at];
  return sum;
}

int main(void) {
  for (int at = 0; at < N * N; at++) other[at / N][at % N] = second[at] = counts[at] = at * 7 % 13;
  for (volatile int n = 0; n <= N; n += 10) {
    int m = (n + 20) % 30;
    fixed(), stencil(n), corner(n, m), skewed();
    variable(n, m, (void *)first, (void *)second), flat(n, m, first, second);
    cube(n, (void *)first), overlapping(n, m, 3, first);
    printf("%ld %a %a\n", total(n, m, counts), hash(*grid, N * N), hash(first, N * N));
  }
}
