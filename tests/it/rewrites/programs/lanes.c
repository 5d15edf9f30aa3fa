// Loops whose lanes are vectorized together, while one lane is needed afterwards.
int printf(const char *, ...);

double last_pair(const double *restrict in, double *restrict out, int n) {
    double x = 0;
    for (int i = 0; i < n; i++) {
        x = in[2 * i] / 3.0;
        double y = in[2 * i + 1] / 7.0;
        out[2 * i] = x;
        out[2 * i + 1] = y;
    }
    return x;
}

int row_ends(const int *restrict in, int *restrict out, int rows, int width) {
    int total = 0;
    for (int row = 0; row < rows; row++) {
        int b, d, i = 0;
        do {
            int a = in[i] * row + 1;
            b = in[i + 1] * row + 2;
            int c = in[i + 2] * row + 3;
            d = in[i + 3] * row + 4;
            out[i] = a, out[i + 1] = b, out[i + 2] = c, out[i + 3] = d;
            i += 4;
        } while (i < width);
        total += b - d;
    }
    return total;
}

int width_for(int n) {
    int groups = 1;
    if (n & 1)
        groups = n;
    return groups * 4;
}

int main(void) {
    double reals[32], quotients[32];
    int integers[32], products[32];
    for (int i = 0; i < 32; i++)
        reals[i] = integers[i] = i * i % 23;
    for (int n = 0; n < 8; n++)
        printf("%.4f %d\n", last_pair(reals, quotients, n), row_ends(integers, products, n, width_for(n)));
    return 0;
}
