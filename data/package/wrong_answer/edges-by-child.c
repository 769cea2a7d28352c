#include "package/guessing.h"

static edge guess_edge(int number, int u, int v)
{
    return (edge){u == number + 1 ? v : u, number + 1};
}
