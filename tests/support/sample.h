/* Random files in any notation, each with the rows that it must give. */
#ifndef SUPPORT_SAMPLE_H
#define SUPPORT_SAMPLE_H

#include "batch/settings.h"
#include "dice.h"
#include "notations.h"

typedef struct sample_order {
    const notation *notation;
    size_t records;
    size_t most_nodes;
    bool is_clean;     /* every row is ok, and the layout and the spelling are the usual ones */
    bool has_measures; /* the further columns too, which take quadratic time */
} sample_order;

typedef struct sample {
    buffer text; /* UTF-8 with LF line ends */
    buffer rows;
    settings settings; /* the layout and --null that it needs, and the columns of `rows` */
} sample;

sample sample_draw(sample_order order, dice *luck);
void sample_free(sample *self);

#endif
