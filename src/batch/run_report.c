#include "batch/run_report.h"

#include "base/name_set.h"

#define BUFFERS_OF(self)                                                       \
    {                                                                          \
        &(self)->left_out, &(self)->cut_short, &(self)->unread, &(self)->lost, \
            &(self)->file_tallies, &(self)->file_names                         \
    }

enum { LEFT_OUT, CUT_SHORT, UNREAD, LOST, FILE_TALLIES, FILE_NAMES };

void remarks_view(const remarks *self, span texts[REMARK_TEXTS])
{
    const buffer *buffers[REMARK_TEXTS] = BUFFERS_OF(self);
    for (size_t i = 0; i < REMARK_TEXTS; i++)
        texts[i] = buffer_span(buffers[i]);
}

static void merge_file(remarks *self, file_tally more)
{
    if (!more.continues || self->file_tallies.failed) {
        (void)buffer_append(&self->file_tallies, &more, sizeof more);
        return;
    }
    file_tally *last = (file_tally *)self->file_tallies.bytes + remarks_file_count(self) - 1;
    last->rows += more.rows;
    last->ok += more.ok;
    last->is_complete = more.is_complete;
}

bool remarks_merge(remarks *self, const span texts[REMARK_TEXTS])
{
    (void)buffer_append(&self->left_out, texts[LEFT_OUT].at, texts[LEFT_OUT].length);
    (void)buffer_append(&self->cut_short, texts[CUT_SHORT].at, texts[CUT_SHORT].length);
    name_set_merge(&self->unread, texts[UNREAD]);
    name_set_merge(&self->lost, texts[LOST]);
    for (size_t at = 0; at < texts[FILE_TALLIES].length; at += sizeof(file_tally)) {
        file_tally more;
        memcpy(&more, texts[FILE_TALLIES].at + at, sizeof more);
        merge_file(self, more);
    }
    (void)buffer_append(&self->file_names, texts[FILE_NAMES].at, texts[FILE_NAMES].length);
    return !remarks_failed(self);
}

void remarks_count_file(remarks *self, const section *place, uint64_t ok)
{
    file_tally *counted = buffer_push(&self->file_tallies, sizeof *counted);
    if (!counted)
        return;
    memset(counted, 0, sizeof *counted); /* its padding may be written to disk */
    counted->rows = place->count;
    counted->ok = ok;
    counted->is_complete = place->ends_file && !place->is_cut_short;
    counted->continues = !place->starts_file;
    if (place->starts_file)
        (void)buffer_append(&self->file_names, place->file.at, strlen(place->file.at) + 1);
}

bool remarks_are_empty(const remarks *self)
{
    return self->left_out.length == 0 && self->cut_short.length == 0 && self->unread.length == 0 &&
           self->lost.length == 0;
}

bool remarks_failed(const remarks *self)
{
    const buffer *buffers[REMARK_TEXTS] = BUFFERS_OF(self);
    for (size_t i = 0; i < REMARK_TEXTS; i++)
        if (buffers[i]->failed)
            return true;
    return false;
}

void remarks_clear(remarks *self)
{
    buffer *buffers[REMARK_TEXTS] = BUFFERS_OF(self);
    for (size_t i = 0; i < REMARK_TEXTS; i++)
        buffers[i]->length = 0;
}

void remarks_free(remarks *self)
{
    buffer *buffers[REMARK_TEXTS] = BUFFERS_OF(self);
    for (size_t i = 0; i < REMARK_TEXTS; i++)
        buffer_free(buffers[i]);
}

unsigned tally_unmatched_roles(const tally *self, const parse_rules *rules)
{
    bool has_records = self->rows > self->by_status[TREECOLOR_STATUS_UNREADABLE];
    return has_records ? rules->names.given & ~(unsigned)self->roles : 0;
}
