// Bounds, edges and kinds that few loops have. `main` runs each function.
#include <stdio.h>

volatile int sink;

unsigned never_passes(unsigned x, unsigned limit) {
  while (x < (limit & 0)) x = x * x + 1;
  return x;
}
// expect: backedge_max(%while.cond, 0)

int shifts_by_one_or_two(unsigned x, unsigned by) {
  int steps = 0;
  for (x &= 255; x > 3; x >>= (by & 1) + 1) steps++;
  return steps;
}
// expect: backedge_max(%for.cond, 6)

int runs_once(int n) {
  int i = 0;
  do sink = n; while (++i != 1);
  return i;
}
// expect: impossible_edge(%do.cond, %do.body)

int runs_twice(int n) {
  int i = 0;
  do sink = n; while (++i != 2);
  return i;
}
// expect-not: impossible_edge(%do.cond, _)

static int configured(int mode, int n) {
  int i = 0;
  switch (mode) {
  case 7:
    while (sink < n) sink++;
    break;
  case 2:
    while (i * i < n) i += sink & 1 ? 1 : 2;
  }
  return i;
}
// expect: backedge_max(%while.cond, 0)
// expect-not: backedge_max(%while.cond2, 0)

int long_way_to_the_test(int x) {
  while ((((((((((x * 3) ^ 5) * 7) ^ 9) * 11) ^ 13) * 15) ^ 17) & 3) != 0) x++;
  return x;
}
// expect: no_count_reason(%while.cond, _)

void look_at(char *counter) { sink = *counter; }
int narrow_counter_on_the_stack(void) {
  char i = 0;
  for (; i < 9; i += 1) look_at(&i);
  return i;
}
// expect: memory_counter(%i, %for.cond)

int main(void) {
  for (int n = -3; n < 300; n += 7) {
    sink = 0;
    printf("%u %d %d %d", never_passes(n, n), shifts_by_one_or_two(-n, n), runs_once(n), runs_twice(n));
    printf(" %d %d\n", configured(2, n), long_way_to_the_test(n));
  }
  printf("%d\n", narrow_counter_on_the_stack());
}
