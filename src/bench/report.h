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
    const char *version;
    machine_facts machine;
    const char *kernel;
    const char *inflater;
    span inputs; /* each with a NUL after it, like the options; none for the built-in corpus */
    span options;
    span warnings; /* about its own runs, and not the comparison */
    unsigned repeats;
    scaling forms[CORPUS_FORMS];
    const struct bench_report *earlier; /* or NULL */
} bench_report;

/* How every warning about a comparison starts. */
#define ABOUT_EARLIER "the earlier report"

/* Each appends reasons to distrust the figures, with a NUL after each. The first finds them in runs
 * that were just measured. The second has `warnings`, and then those of the comparison. */
void report_find_warnings(const bench_report *self, buffer *to);
void report_list_warnings(const bench_report *self, buffer *to);

/* Appends a line for each of those, and for each of the earlier report's. */
void report_append_warnings(const bench_report *self, buffer *to);

/* Each appends a whole document. The buffer remembers if memory ran out. */
void report_append_text(const bench_report *self, buffer *to);
void report_append_json(const bench_report *self, buffer *to);
void report_append_chart(const bench_report *self, buffer *to);

/* Reads what report_append_json wrote, in any release, but for its comparison. The file may be
 * compressed. The report's texts lie in `memory`. */
bool report_read(const char *path, const settings *options, arena *memory, bench_report *read,
                 failure *why);

/* Takes the first of some texts that each have a NUL after them. */
static inline span take_listed_text(span *rest)
{
    span first = span_of(rest->at);
    *rest = span_between(span_end(first) + 1, span_end(*rest));
    return first;
}

#endif
