/* Has inlined calls, a clone, a cold part, and a frame whose rule is an expression. */
volatile int sink;

static inline int square(int side)
{
    sink = side;
    return side * side;
}

__attribute__((cold, noinline)) static void complain(void)
{
    sink = -1;
}

__attribute__((noinline)) static int area(int side, int count)
{
    if (side < 0) {
        complain();
        __builtin_trap();
    }
    return square(side) * count;
}

int main(void)
{
    _Alignas(64) volatile char aligned[64];
    volatile char sized[sink + 1];
    aligned[0] = sized[0] = (char)square(sink);
    return area(sink, 2) + area(aligned[0], 2) + sized[0];
}
