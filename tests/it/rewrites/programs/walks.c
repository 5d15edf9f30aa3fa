// Pointers that are used after the loops that move them.
#include <stdio.h>

typedef struct { int x, y, z; } Point;

static int *clear(int *at, int *end) {
  while (at != end) *at++ = 0;
  return at;
}

static Point *lift(Point *at, Point *end) {
  for (; at != end; at++) at->z++;
  return at;
}

static short *back(short *begin, short *at) {
  while (at != begin) *--at = 1;
  return at;
}

static long *widen(long *to, const int *from, const int *end) {
  while (from != end) *to++ = *from++;
  return to;
}

// The second loop starts where the first one ends.
static int *both(int *at, int first, int second) {
  for (int i = 0; i < first; i++) *at++ = i;
  for (int i = 0; i < second; i++) *at++ = -i;
  return at;
}

int main(void) {
  int ints[20] = {0};
  Point points[10] = {{0}};
  short shorts[10];
  long longs[10];
  for (int n = 0; n < 9; n++)
    printf("%td %td %td %td %td\n", clear(ints + 1, ints + 1 + n) - ints, lift(points, points + n) - points,
           back(shorts + 1, shorts + 1 + n) - shorts, widen(longs, ints, ints + n) - longs, both(ints, n, 3) - ints);
}
