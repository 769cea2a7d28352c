#include "base/slab.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Faulting in small pages costs more than reading text into them. The advice covers the whole
 * allocation, since a mapping that it split in two could no longer be remapped. */
static void ask_for_huge_pages(slab *self)
{
    enum { WORTH_HUGE_PAGES = 4 << 20 };
    size_t before = (uintptr_t)self % (size_t)sysconf(_SC_PAGESIZE);
    if (self->capacity >= WORTH_HUGE_PAGES)
        (void)madvise((char *)self - before, before + malloc_usable_size(self), MADV_HUGEPAGE);
}

slab *slab_enlarge(slab *self, size_t least)
{
    if (self && self->capacity >= least)
        return self;
    size_t capacity = least + least / 2;
    /* A large block is moved by remapping its pages, so no second copy of a huge record exists. */
    slab *larger = realloc(self, sizeof *larger + capacity);
    if (larger) {
        larger->capacity = capacity;
        atomic_init(&larger->holders, 1);
        ask_for_huge_pages(larger);
    }
    return larger;
}

slab *slab_take(slab_pool *pool, size_t least)
{
    pthread_mutex_lock(&pool->lock);
    slab *spare = pool->spare;
    if (spare)
        pool->spare = spare->next;
    pthread_mutex_unlock(&pool->lock);

    if (spare && spare->capacity < least) {
        free(spare);
        spare = NULL;
    }
    slab *taken = spare ? slab_hold(spare) : slab_enlarge(NULL, least);
    if (taken) {
        taken->pool = pool;
        atomic_fetch_add(&pool->held, 1);
    }
    return taken;
}

void slab_release(slab *self)
{
    if (!self || atomic_fetch_sub(&self->holders, 1) > 1)
        return;
    slab_pool *pool = self->pool;
    atomic_fetch_sub(&pool->held, 1);
    pthread_mutex_lock(&pool->lock);
    self->next = pool->spare;
    pool->spare = self;
    pthread_mutex_unlock(&pool->lock);
}

void slab_pool_free(slab_pool *pool)
{
    for (slab *each = pool->spare, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    pthread_mutex_destroy(&pool->lock);
}
