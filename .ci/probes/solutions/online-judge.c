#include <stdio.h>

int main(void)
{
#ifdef ONLINE_JUDGE
    puts("true");
#endif
}
