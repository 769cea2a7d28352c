#include <stdio.h>
#include <stdlib.h>

enum { NO_MOVE = 0 };

static int read_number(void)
{
    int c = getchar();
    while (c != EOF && c < '0')
        c = getchar();
    int value = 0;
    for (; c >= '0'; c = getchar())
        value = value * 10 + (c - '0');
    return value;
}

static void print_answer(int y)
{
    if ((y == NO_MOVE ? printf("NO\n") : printf("YES %d\n", y)) < 0)
        exit(EXIT_FAILURE);
}

static void *zeroed(int count, size_t size)
{
    void *memory = calloc((size_t)count, size);
    if (!memory)
        exit(EXIT_FAILURE);
    return memory;
}
