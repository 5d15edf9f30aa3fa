// A loop with so many phis that share one long computation that their kinds are not worked out.
#include <stdio.h>

#define TIMES_4(step, name) step(name##0) step(name##1) step(name##2) step(name##3)
#define TIMES_16(step, name) TIMES_4(step, name##0) TIMES_4(step, name##1) TIMES_4(step, name##2) TIMES_4(step, name##3)
#define TIMES_64(step, name) TIMES_16(step, name##0) TIMES_16(step, name##1) TIMES_16(step, name##2) TIMES_16(step, name##3)
#define ALL(step) TIMES_64(step, a) TIMES_64(step, b) TIMES_64(step, c) TIMES_64(step, d)

#define DECLARE(name) unsigned name = 1;
#define MIX(name) shared = (shared * 3 ^ name) * 5;
#define UPDATE(name) name += shared;

int main(void) {
  ALL(DECLARE)
  for (int i = 0; i < 3; i++) {
    unsigned shared = i;
    ALL(MIX) ALL(UPDATE)
  }
  printf("%u\n", a000 + d333);
}
// expect: entangled_phi(%a000.0)
// expect: backedge_count(%for.cond, 3)
