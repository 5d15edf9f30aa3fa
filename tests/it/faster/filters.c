// Runs each generated filter on buffers that end at an unmapped page, and on buffers that overlap.

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

struct counts { long kept, dropped; };
// `packed` has an element for each that is kept, and `rest` for each that is not. `sparse` is
// touched only where a flag is set.
struct filter {
  struct counts (*run)(long n, const int *flags, void *dense, void *sparse, void *packed, void *rest);
  long size;
};
extern struct filter filters[];

enum { PAGE = 1 << 14, LONGEST = 150, BUFFERS = 5 };
static unsigned char *ends[BUFFERS];
static unsigned long state, hash;

static unsigned draw(void) { return (state = state * 6364136223846793005ul + 1) >> 40; }

// Each byte is below 64, so no floating-point element is a NaN.
static struct counts run(struct filter *filter, long n, void *dense, void *sparse, void *packed, void *rest) {
  state = n;
  for (int buffer = 1; buffer < BUFFERS; buffer++)
    for (int back = 1; back <= 24 * LONGEST; back++) ends[buffer][-back] = draw() % 64;
  struct counts counts = filter->run(n, (int *)ends[0] - n, dense, sparse, packed, rest);
  hash = hash * 31 + counts.kept * 1000 + counts.dropped;
  for (int buffer = 1; buffer < BUFFERS; buffer++)
    for (int back = 1; back <= 24 * LONGEST; back++) hash += ends[buffer][-back] * (unsigned long)(back * 7 + buffer);
  return counts;
}

int main(void) {
  for (int buffer = 0; buffer < BUFFERS; buffer++) {
    ends[buffer] = (unsigned char *)mmap(0, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + PAGE;
    mprotect(ends[buffer], PAGE, PROT_NONE);
  }
  static const long lengths[] = {0, 1, 4, 5, 8, 9, 16, 17, 33, 64, 65, LONGEST};
  for (struct filter *filter = filters; filter->run; filter++) {
    long size = filter->size;
    for (unsigned length = 0; length < sizeof lengths / sizeof *lengths; length++)
      for (int share = 0; share <= 4; share++) {
        long n = lengths[length], used = share == 1 ? n / 2 : n, far = 2 * LONGEST * size;
        state = n + share;
        for (long at = 0; at < n; at++) ((int *)ends[0])[at - n] = at < used && draw() % 4 < share ? draw() % 9 + 1 : 0;
        unsigned char *dense = ends[1] - n * size, *sparse = ends[2] - used * size;
        struct counts counts = run(filter, n, dense, sparse, ends[3] - far, ends[4] - far);
        run(filter, n, dense, sparse, ends[3] - counts.kept * size, ends[4] - counts.dropped * size);
        for (int gap = -3; gap <= 3 && share >= 3 && n > 32; gap++) {
          unsigned char *shared = ends[1] - far, *near = shared + gap * size;
          run(filter, n, shared, sparse, near, ends[4] - far);
          run(filter, n, dense, shared, near, ends[4] - far);
          run(filter, n, dense, sparse, shared, near);
          run(filter, n, shared, near, ends[3] - far, ends[4] - far);
        }
      }
    printf("%lu\n", hash);
    fflush(stdout);
    hash = 0;
  }
}
