// Branchy integer code: joins of constants, guarded divisions, and loops with several exits.
int printf(const char *, ...);

static int weight(int c, int scale) {
    int base;
    if (c == ' ')
        base = 0;
    else if (c >= '0' && c <= '9')
        base = 10;
    else
        base = c * scale;
    return (base + 3) * 5;
}

static int share(int total, int parts, int fixed) {
    int divisor = 4;
    if (!fixed)
        divisor = parts - 1;
    // The division must stay behind this test.
    return parts > 1 ? 1000 / divisor + total : -1;
}

static int find(const char *text, char wanted, int *last) {
    int i = 0, sum = 0;
    for (;; i++) {
        sum += weight(text[i], i);
        if (!text[i])
            goto missing;
        if (text[i] == wanted)
            break;
    }
    *last = sum;
    return i;
missing:
    *last = -sum;
    return -i;
}

int main(void) {
    const char *text = "for 12 loops and 3 phis";
    for (int n = 0; n < 6; n++) {
        int last, place = find(text, "l3zp f"[n], &last);
        printf("%d %d %d %d\n", place, last, share(last, n, 0), share(last, n, 1));
    }
    return 0;
}
