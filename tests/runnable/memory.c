// What few loops do to memory. `main` runs each function.
#include <stdio.h>

#define TWICE(step, at) step(at) step(at + 1)
#define TIMES_8(step, at) TWICE(step, at) TWICE(step, at + 2) TWICE(step, at + 4) TWICE(step, at + 6)
#define TIMES_32(step, at) TIMES_8(step, at) TIMES_8(step, at + 8) TIMES_8(step, at + 16) TIMES_8(step, at + 24)
#define TIMES_160(step) TIMES_32(step, 0) TIMES_32(step, 32) TIMES_32(step, 64) TIMES_32(step, 96) TIMES_32(step, 128)

int limit = 5, counted, cells[200], grid[200][8];

static void lower(void) { limit = 3; }
void (*volatile hook)(void) = lower;
static void calls_the_hook(void) { hook(); }
static void calls_its_caller(void) { calls_the_hook(); }
static void counts(void) { counted++; }

int limit_changes_two_calls_down(void) {
  int i = 0;
  for (; i < limit; i++) calls_its_caller();
  return i;
}
// expect-not: backedge_count(%for.cond, _)

int limit_stays(void) {
  int i = 0;
  for (; i < limit; i++) counts();
  return i;
}
// expect: backedge_count(%for.cond, _)

static int next_number(void) { return ++counted; }
int call_that_writes(void) {
  int sum = 0;
  for (int i = 0; i < 4; i++) sum += next_number();
  return sum;
}
// expect-not: invariant(%call, _)

struct big { long fields[4]; } record;
static long first_of(struct big copy) { return copy.fields[0]; }
long argument_is_copied(void) {
  long sum = 0;
  for (int i = 0; i < 4; i++) sum += first_of(record), record.fields[0] = i;
  return sum;
}
// expect-not: invariant(%call, _)

#define BUMP(at) a[i + at] += 1;
int too_many_writers(int *a, int *watched) {
  int sum = 0;
  for (long i = 0; i < 4; i++) { sum += *watched; TIMES_160(BUMP) }
  return sum;
}
// expect-not: invariant(%0, _)
// expect: not_parallel(%for.cond, too_many_accesses, _)

#define ADD_ROW(at) grid[i + at][j] += at;
void too_many_pairs_to_swap(void) {
  for (long j = 0; j < 8; j++)
    for (long i = 0; i < 8; i++) { TIMES_160(ADD_ROW) }
}
// expect-not: interchangeable(_, _)

double square[40][40];
void mirror(void) {
  for (long i = 0; i < 40; i++)
    for (long j = i; j < 40; j++) {
      for (long k = 0; k < 40; k++) square[i][j] += k;
      square[j][i] = square[i][j];
    }
}
// expect: parallel(%for.cond1)

int main(void) {
  printf("%d\n", limit_stays());
  printf("%d\n", limit_changes_two_calls_down());
  printf("%d %ld\n", call_that_writes(), argument_is_copied());
  printf("%d\n", too_many_writers(cells, cells + 100));
  too_many_pairs_to_swap();
  mirror();
  printf("%d %g\n", grid[20][3], square[7][3]);
}
