// Blends two images column by column, as code ported from Fortran does.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void blend(int rows, int columns, float out[restrict rows][columns],
                                     const float in[restrict rows][columns]) {
  for (int column = 0; column < columns; column++)
#pragma clang loop unroll(disable) // A remainder loop would stand between the two.
    for (int row = 0; row < rows; row++)
      out[row][column] = 0.75f * out[row][column] + 0.25f * in[row][column];
}

int main(void) {
  enum { ROWS = 3000, COLUMNS = 2000 };
  float *out = calloc(ROWS * COLUMNS, sizeof *out), *in = malloc(ROWS * COLUMNS * sizeof *in);
  for (int at = 0; at < ROWS * COLUMNS; at++) in[at] = at % 251;
  for (int round = 0; round < 16; round++) blend(ROWS, COLUMNS, (void *)out, (void *)in);
  double checksum = 0;
  for (int at = 0; at < ROWS * COLUMNS; at++) checksum += out[at] * (at % 7);
  printf("%a\n", checksum);
}
