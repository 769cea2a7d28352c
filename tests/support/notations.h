/* The ways in which people write records down, as templates.
 *
 *     $T  the array, in brackets     $N  n       $I  an id
 *     $L  the same, on many lines    $X  x       $A  the answer, in any spelling
 *     $B  the same, bare                         $J  the answer as JSON has it
 *     $E  the edges, a line each                 $P  the answer as Python has it
 *     $C  the number of records      $@  nothing; the record starts on this line */
#ifndef SUPPORT_NOTATIONS_H
#define SUPPORT_NOTATIONS_H

#include "parse/rules.h"

enum { NOTATION_MOST_RECORDS = 10 };

typedef struct notation {
    const char *name;
    input_format format;
    const char *opening;
    const char *records[NOTATION_MOST_RECORDS + 1]; /* any mix of them, up to a NULL */
    const char *between;
    const char *closing;
} notation;

extern const notation notations[];
extern const size_t notation_count;

#endif
