/* All that `treecolor bench` found, and the three ways to show it. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "base/buffer.h"
#include "bench/scaling.h"
#include "bench/system.h"

/* The second is measured only for the built-in corpus. */
enum { CORPUS_AS_GIVEN, CORPUS_IN_GZIP, CORPUS_FORMS };

/* Its texts are valid UTF-8. */
typedef struct bench_report {
    machine_facts machine;
    const char *kernel;
    const char *inflater;
    span inputs; /* each with a NUL after it, like the options; none for the built-in corpus */
    span options;
    unsigned repeats;
    scaling forms[CORPUS_FORMS];
    const struct bench_report *earlier; /* or NULL. It has only what a comparison shows */
} bench_report;

/* Appends each reason to distrust the figures, with a NUL after it. */
void report_list_warnings(const bench_report *self, buffer *to);

/* Each appends a whole document. The buffer remembers if memory ran out. */
void report_append_text(const bench_report *self, buffer *to);
void report_append_json(const bench_report *self, buffer *to);
void report_append_chart(const bench_report *self, buffer *to);

/* Reads what report_append_json wrote, in any release. Its texts lie in `memory`. */
bool report_read(const char *path, arena *memory, bench_report *read, failure *why);

/* Takes the first of some texts that each have a NUL after them. */
static inline span take_listed_text(span *rest)
{
    span first = span_of(rest->at);
    *rest = span_between(span_end(first) + 1, span_end(*rest));
    return first;
}

#endif
