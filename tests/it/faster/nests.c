// Runs each generated nest on arrays that slide past each other, and prints a hash of all memory.

#include <stdio.h>
#include <string.h>

typedef unsigned nest(int n, int m, int p, int row, void *a, void *b, void *c);
extern nest *nests[];

enum { ROOM = 512, MARGIN = 128, SLIDE = 90 };
static union { unsigned bits; float number; } memory[3 * ROOM + 2 * MARGIN], fresh[3 * ROOM + 2 * MARGIN];

int main(void) {
  // Some loops have no trip, and some rows are shorter than the loops that walk them.
  static const int sizes[][4] = {{3, 4, 2, 6}, {4, 2, 3, 4}, {5, 5, 5, 4}, {2, 5, 1, 5}, {0, 3, 3, 4},
                                 {3, 0, 2, 4}, {3, 2, 0, 4}, {1, 1, 1, 1}, {3, 3, 3, 0}, {2, 3, 2, -4}};
  for (unsigned at = 0; at < sizeof fresh / sizeof *fresh; at++) fresh[at].number = (at * 2654435761u >> 20) / 9000.f;
  for (nest **kernel = nests; *kernel; kernel++) {
    unsigned long hash = (*kernel)(0, 0, 0, 0, NULL, NULL, NULL);
    for (unsigned size = 0; size < sizeof sizes / sizeof *sizes; size++)
      for (int moved = 0; moved < 3; moved++)
        for (int gap = -SLIDE; gap <= (size < 4 ? SLIDE : -SLIDE + 1); gap++) {
          int starts[3] = {2 * MARGIN, 2 * MARGIN + ROOM, 2 * MARGIN + 2 * ROOM};
          if (gap > -SLIDE) starts[moved] = starts[(moved + 1) % 3] + (size < 4 ? gap : 0);
          memcpy(memory, fresh, sizeof memory);
          const int *own = sizes[size];
          hash = hash * 31 + (*kernel)(own[0], own[1], own[2], own[3], memory + starts[0], memory + starts[1], memory + starts[2]);
          for (unsigned at = 0; at < sizeof memory / sizeof *memory; at++) hash += memory[at].bits * (at + 1ul);
        }
    printf("%lu\n", hash);
  }
}
