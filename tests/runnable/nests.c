// Nests that can just be swapped, and their near misses. `main` prints the arrays after each.
#include <stdio.h>

double grid[40][40], other[40][40], sums[40];
int cube[12][12][12];

void sum_in_a_cell(int n) {
  for (int j = 0; j < 40; j++) {
    double sum = sums[j];
    for (int k = 0; k < n; k++) sum += grid[k][j];
    sums[j] = sum;
  }
}
// expect: swap_cell(%for.cond, _)

void sum_behind_a_guard(int n) {
  for (int j = 0; j < 40; j++) {
    double sum = sums[j];
    int k = 0;
    if (n > 0) do sum += grid[k][j]; while (++k < n);
    sums[j] = sum;
  }
}
// expect: swap_cell(%for.cond, _)

void cell_is_read_meanwhile(int n) {
  for (int j = 0; j < 40; j++) {
    double sum = sums[j];
    for (int k = 0; k < n; k++) sum += grid[k][j] * sums[k];
    sums[j] = sum;
  }
}
// expect-not: swap_cell(_, _)

void adds_to_a_cell(int n) {
  for (int j = 0; j < 40; j++)
    for (int k = 0; k < n; k++) sums[j] += grid[k][j];
}
// expect: interchange_profitable(%for.cond, _)

void total(int n) {
  int sum = 0;
  for (int j = 0; j < 12; j++)
    for (int k = 0; k < 12; k++) sum += cube[0][k][j];
  sums[0] = sum;
}
// expect: interchangeable(%for.cond, _)

void total_behind_a_guard(int n) {
  int sum = 0, j = 0;
  do {
    int k = 0;
    if (n > 30) do sum += cube[0][k][j]; while (++k < 12);
  } while (++j < 12);
  sums[1] = sum;
}
// expect: interchangeable(%do.body, _)

void three_deep(int n) {
  for (int i = 0; i < 12; i++)
    for (int j = 0; j < 12; j++)
      for (int k = 0; k < 12; k++) cube[k][j][i] += i + 2 * j + n;
}
// expect: swap_encloses(%for.cond, %for.cond1)

void receding_triangle(int n) {
  for (int i = 0; i < 40; i++)
    for (int j = i; j < 40; j++) grid[j][i] += other[j][i];
}
// expect: interchangeable(%for.cond, _)

void receding_triangle_with_a_dependence(int n) {
  for (int i = 1; i < 39; i++)
    for (int j = i; j < 39; j++) grid[j][i] += grid[j + 1][i - 1];
}
// expect-not: interchangeable(_, _)

void triangle_of_some_size(int n) {
  for (int i = 0; i < (n & 31); i++)
    for (int j = 0; j < i; j++) grid[j][i] += other[j][i];
}
// expect: triangle(%for.cond, growing, _, _)

void triangle_sized_by_an_earlier_loop(int n) {
  unsigned char size = 0;
  while (sums[size] < 0) size++;
  for (long i = 0; i < size; i++)
    for (long j = 0; j < i; j++) grid[j][i] += other[j][i];
}
// expect-not: triangle(_, _, _, _)

void two_latches(int n) {
  for (int j = 0; j < 40; j++) {
    int k = 0;
    while (k < n) {
      if (grid[k++][j] > 50) continue;
      other[k - 1][j] += 1;
    }
  }
}
// expect-not: interchangeable(_, _)

void irreducible_body(int n) {
  for (int j = 0; j < 40; j++)
    for (int k = 0; k < 40; k++) {
      int left = k & 3;
      if (j & 1) goto second;
    first:
      grid[k][j] += 1;
    second:
      if (left-- > 0) goto first;
    }
}
// expect-not: interchangeable(_, _)

void (*const all[])(int) = {
    sum_in_a_cell, sum_behind_a_guard, cell_is_read_meanwhile, adds_to_a_cell, three_deep, total, total_behind_a_guard,
    receding_triangle, receding_triangle_with_a_dependence, triangle_of_some_size, triangle_sized_by_an_earlier_loop,
    two_latches, irreducible_body};

int main(void) {
  for (int i = 0; i < 1600; i++) grid[i / 40][i % 40] = i % 7, other[i / 40][i % 40] = i % 11;
  for (int n = 0; n <= 40; n += 20)
    for (unsigned at = 0; at < sizeof all / sizeof *all; at++) {
      double hash = 0;
      all[at](n);
      for (int i = 0; i < 1600; i++)
        hash += (grid[i / 40][i % 40] + other[i / 40][i % 40] + sums[i % 40] + cube[i % 12][i % 11][i % 7]) * (i + 1);
      printf("%a\n", hash);
    }
}
