/* Runs one file through the library with a callback that does nothing but count. */
#include <stdio.h>

#include "treecolor.h"

static int count(const treecolor_result *result, void *rows)
{
    (void)result;
    ++*(size_t *)rows;
    return 0;
}

int main(int argc, char **argv)
{
    size_t rows = 0;
    if (argc != 2 ||
        treecolor_run(NULL, (const char *[]){argv[1]}, 1, count, &rows) != TREECOLOR_SUCCESS)
        return 1;
    return printf("%zu\n", rows) < 0;
}
