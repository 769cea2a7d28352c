#include "package/guessing.h"

static edge guess_edge(int number, int u, int v)
{
    (void)number;
    return u < v ? (edge){u, v} : (edge){v, u};
}
