#include "cli/summary.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/name_set.h"
#include "base/utf8.h"
#include "cli/messages.h"
#include "io/answer_files.h"
#include "report/prose.h"

enum {
    LINE_WIDTH = 100 - (sizeof "treecolor: " - 1),
    LEAST_NAME_WIDTH = 32 /* of a list's first name, however little room is left */
};

/* It is not allocated, so that a finished run cannot fail here. */
typedef struct line {
    char text[4 * LINE_WIDTH];
    size_t length;
} line;

static void PRINTF_LIKE(2, 3) append(line *self, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    (void)vsnprintf(self->text + self->length, sizeof self->text - self->length, format, values);
    va_end(values);
    self->length = strlen(self->text);
}

/* A line that lists the first of `count` names, as many as fit before its `tail`. */
typedef struct name_list {
    line said;
    line tail;
    uint64_t count;
    uint64_t listed;
    bool is_full;
} name_list;

/* Only the first name is ever shortened. It keeps its end, where a path has the file's name. */
static void list_name(name_list *self, span name)
{
    uint64_t later = self->count - self->listed - 1;
    size_t used = self->said.length + strlen(", ") + self->tail.length +
                  (later > 0 ? (size_t)snprintf(NULL, 0, " and %" PRIu64 " more", later) : 0);
    self->is_full |= self->listed > 0 && used + name.length > LINE_WIDTH;
    if (self->is_full)
        return;
    append(&self->said, self->listed++ == 0 ? ": " : ", ");
    size_t room = used + LEAST_NAME_WIDTH < LINE_WIDTH ? LINE_WIDTH - used : LEAST_NAME_WIDTH;
    if (name.length > room) {
        const char *start = span_end(name) - (room - strlen("..."));
        while (start < span_end(name) && (*start & 0xC0) == 0x80) /* inside a UTF-8 character */
            start++;
        name = span_between(start, span_end(name));
        append(&self->said, "...");
    }
    append(&self->said, "%.*s", (int)name.length, name.at);
}

static void say_list(name_list *self)
{
    line *said = &self->said;
    if (self->listed > 0 && self->listed < self->count)
        append(said, " and %" PRIu64 " more", self->count - self->listed);
    say("%.*s%s", (int)utf8_make_printable(said->text, said->length), said->text, self->tail.text);
}

/* Which of a list of file notes a line is about. */
typedef struct file_filter {
    const char *reason;
    bool skips_answer_files;
} file_filter;

static bool take_file(span *rest, file_filter wanted, span *path)
{
    for (file_note each; file_note_take(rest, &each);) {
        *path = span_of(each.path);
        if (strcmp(each.reason, wanted.reason) == 0 &&
            !(wanted.skips_answer_files && is_named_as_answers(*path)))
            return true;
    }
    return false;
}

static void say_file_list(name_list *list, const buffer *files, file_filter wanted)
{
    span path;
    for (span rest = buffer_span(files); take_file(&rest, wanted, &path);)
        list_name(list, path);
    say_list(list);
}

static void say_files(const buffer *files, file_filter wanted, const char *what)
{
    name_list list = {0};
    span path;
    for (span rest = buffer_span(files); take_file(&rest, wanted, &path);)
        list.count++;
    if (list.count == 0)
        return;
    append(&list.said, "%" PRIu64 " file%s %s", list.count, plural(list.count), what);
    append(&list.tail, " (%s)", wanted.reason);
    say_file_list(&list, files, wanted);
}

/* The reason that follows `after` in byte order, or NULL. There are only a few. */
static const char *next_reason(const buffer *files, const char *after)
{
    const char *next = NULL;
    file_note each;
    for (span rest = buffer_span(files); file_note_take(&rest, &each);)
        if (strcmp(each.reason, after) > 0 && (!next || strcmp(each.reason, next) < 0))
            next = each.reason;
    return next;
}

/* Each reason has its own line, so that many hidden files cannot hide one misnamed test. */
static void say_left_out(const remarks *made, bool skips_answer_files)
{
    for (const char *reason = ""; (reason = next_reason(&made->left_out, reason));)
        say_files(&made->left_out, (file_filter){reason, skips_answer_files}, "left out");
}

static void say_skipped_rests(const remarks *made, const char *but_for_reason)
{
    for (const char *reason = ""; (reason = next_reason(&made->cut_short, reason));)
        if (strcmp(reason, but_for_reason) != 0)
            say_files(&made->cut_short, (file_filter){.reason = reason}, "with the rest skipped");
}

/* The count is that of the rows. A file that had a broken record first is named with those. */
static void say_unreadable(const run_report *report, const char *reason)
{
    name_list list = {.count = report->tally.by_status[TREECOLOR_STATUS_UNREADABLE]};
    if (list.count == 0)
        return;
    append(&list.said, "%" PRIu64 " file%s unreadable", list.count, plural(list.count));
    say_file_list(&list, &report->remarks.cut_short, (file_filter){.reason = reason});
}

/* The other statuses have lines of their own. */
static uint64_t bad_rows(const tally *counted, int status)
{
    return status == TREECOLOR_STATUS_OK || status == TREECOLOR_STATUS_WRONG_ANSWER ||
                   status == TREECOLOR_STATUS_UNREADABLE
               ? 0
               : counted->by_status[status];
}

static void say_bad_rows(const tally *counted)
{
    uint64_t left = 0;
    for (int status = 0; status < STATUS_COUNT; status++)
        left += bad_rows(counted, status);
    if (left == 0)
        return;
    line said = {0};
    append(&said, "%" PRIu64 " bad row%s:", left, plural(left));
    for (int status = STATUS_COUNT - 1; left > 0; status--) { /* the worst are last in the enum */
        uint64_t count = bad_rows(counted, status);
        if (count == 0)
            continue;
        left -= count;
        line item = {0};
        append(&item, " %" PRIu64 " %s%s", count, status_names[status], left > 0 ? "," : "");
        if (said.length + item.length > LINE_WIDTH) {
            say("%s", said.text);
            said = (line){" ", 1};
        }
        append(&said, "%s", item.text);
    }
    say("%s", said.text);
}

void say_names(const buffer *names, const char *what)
{
    name_list list = {0};
    span name;
    for (span rest = buffer_span(names); name_set_take(&rest, &name);)
        list.count++;
    if (list.count == 0)
        return;
    append(&list.said, "%s", what);
    if (list.count == MOST_NAMES)
        append(&list.tail, " at least");
    for (span rest = buffer_span(names); name_set_take(&rest, &name);)
        list_name(&list, name);
    say_list(&list);
}

static void say_totals(const run_report *report)
{
    const tally *counted = &report->tally;
    uint64_t ok = counted->by_status[TREECOLOR_STATUS_OK];
    uint64_t solved = 0;
    for (int status = 0; status < STATUS_COUNT; status++)
        solved += is_solved((treecolor_status)status) ? counted->by_status[status] : 0;

    line said = {0};
    append(&said, "%" PRIu64 " %srow%s from %" PRIu64 " file%s", counted->rows,
           ok > 0 && ok == counted->rows ? "ok " : "", plural(counted->rows), counted->files,
           plural(counted->files));
    if (ok < counted->rows)
        append(&said, ", %" PRIu64 " ok", ok);
    if (solved > 0)
        append(&said, "; blue wins %" PRIu64 "; %" PRIu64 " had an answer", counted->blue_wins,
               counted->answers);

    const sched_times *times = &report->times;
    double megabytes = (double)counted->text_bytes / 1e6;
    append(&said, "; %.2f s on %u thread%s", times->elapsed, times->threads,
           plural(times->threads));
    if (megabytes >= 1)
        append(&said, ", %.0f MB/s", megabytes / times->elapsed);
    say("%s", said.text);
}

void say_summary(const run_report *report, uint64_t problems_shown)
{
    const tally *counted = &report->tally;
    const char *unreadable = status_names[TREECOLOR_STATUS_UNREADABLE];
    say_unreadable(report, unreadable);
    say_skipped_rests(&report->remarks, unreadable);
    say_bad_rows(counted);

    uint64_t wrong = counted->by_status[TREECOLOR_STATUS_WRONG_ANSWER];
    if (wrong > 0)
        say("%" PRIu64 " wrong answer%s", wrong, plural(wrong));
    uint64_t problems = counted->rows - counted->by_status[TREECOLOR_STATUS_OK];
    if (problems > problems_shown)
        say("%" PRIu64 " of the %" PRIu64 " problems are shown above", problems_shown, problems);

    if (counted->unchecked_answer_files > 0)
        say("%" PRIu64 " answer file%s not checked, for lack of --answer-files",
            counted->unchecked_answer_files, plural(counted->unchecked_answer_files));
    say_names(&report->remarks.unread, "not read as an answer without --field expected=NAME");
    say_names(&report->remarks.lost, "fields that some records lost");
    say_left_out(&report->remarks, false);
    if (counted->prose_lines > 0)
        say("%" PRIu64 " line%s of prose ignored", counted->prose_lines,
            plural(counted->prose_lines));
    say_totals(report);
}

void say_files_not_read(const remarks *made)
{
    say_skipped_rests(made, status_names[TREECOLOR_STATUS_UNREADABLE]); /* its problem names it */
    say_left_out(made, true);
}
