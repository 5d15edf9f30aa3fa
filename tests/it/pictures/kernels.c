#include <stddef.h>

// Keeps the positive entries of each row.
int compress_rows(float *restrict out, const float *restrict in, int rows, int columns) {
    int kept = 0;
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
            float x = in[i * columns + j];
            if (x > 0)
                out[kept++] = x;
        }
    }
    return kept;
}

void matmul(int n, double c[restrict 64][64], double a[restrict 64][64], double b[restrict 64][64]) {
    for (int i = 0; i < 64; i++)
        for (int j = 0; j < 64; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}

int interpret(const unsigned char *code, int *stack) {
    int top = 0;
    for (size_t pc = 0;; pc++) {
        switch (code[pc]) {
        case 0: return stack[top];
        case 1: stack[++top] = code[++pc]; break;
        case 2: case 7: top--; stack[top] += stack[top + 1]; break;
        case 3: while (top > 0 && stack[top] == 0) top--; continue;
        default: if (top < 0) return -1;
        }
    }
}
