// Short rows of four lanes. SLP vectorizes the inner loop's stores, and extracts in every
// iteration the three lanes that only the code after that loop needs.
int printf(const char *, ...);

enum { WIDTH = 256, ROWS = 2000000 };

__attribute__((noinline)) unsigned last_lanes(const unsigned *restrict in, unsigned *restrict out,
                                              int rows, int width) {
    unsigned total = 0;
    for (int row = 0; row < rows; row++) {
        unsigned b, c, d;
        long i = 0;
        do {
            unsigned a = (in[i] ^ row) + 1;
            b = (in[i + 1] ^ row) + 2;
            c = (in[i + 2] ^ row) + 3;
            d = (in[i + 3] ^ row) + 4;
            out[i] = a, out[i + 1] = b, out[i + 2] = c, out[i + 3] = d;
            i += 4;
        } while (i < width);
        total = total * b + c / (d | 1);
    }
    return total;
}

int main(void) {
    static unsigned in[WIDTH], out[WIDTH];
    for (int i = 0; i < WIDTH; i++)
        in[i] = i * 2654435761u;
    unsigned total = last_lanes(in, out, ROWS, WIDTH);
    printf("%u %u\n", total, out[7]);
    return 0;
}
