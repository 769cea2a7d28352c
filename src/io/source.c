#include "io/source.h"

#include "io/archive_stream.h"
#include "io/safe_file.h"
#include "io/utf16_stream.h"

void source_open(source *self, const char *path, const char *cause)
{
    self->name.length = 0;
    buffer_append_text(&self->name, is_standard_stream(path) ? "stdin" : path);
    self->known_cause = cause;
    self->file = cause ? NULL : file_stream_open(path, self->is_cancelled);
    self->top = self->file ? &self->file->base : NULL;
    self->layers = self->file != NULL;
    self->is_fresh = true;
}

static void drop_layers_above(source *self, const stream *kept)
{
    for (; self->top != kept; self->layers--)
        self->top = stream_free(self->top);
    if (!self->top)
        self->file = NULL;
}

static bool add_layer(source *self, stream *layer)
{
    if (!layer)
        return fail_memory(&self->failure);
    self->top = layer;
    self->layers++;
    return true;
}

static bool is_named_as_container(span name)
{
    span ending = name.length >= 4 ? (span){span_end(name) - 4, 4} : name;
    return without_compression_ending(name).length < name.length || span_is(ending, ".zip") ||
           span_is(ending, ".tar") || span_is(ending, ".tgz");
}

/* Adds layers until the top one gives text, or is an archive. */
static bool unwrap(source *self)
{
    self->is_misnamed = is_named_as_container(buffer_span(&self->name));
    for (;; self->is_misnamed = false) {
        stream *below = self->top;
        span start = stream_peek(below, CONTAINER_PROBE);
        container kind = container_of(start);
        if (start.length == 0 && self->is_misnamed && below->failure.kind == FAILURE_NONE)
            return fail(&self->failure, FAILURE_DAMAGE,
                        "the file is empty, which a compressed file never is; get it again");
        if (cause_for_foreign_file(start))
            return fail(&self->failure, FAILURE_SYSTEM, "%s", cause_for_foreign_file(start));
        if (kind == CONTAINER_NONE)
            return !starts_like_utf16(start) || add_layer(self, utf16_stream_new(below));
        if (self->layers >= MOST_LAYERS)
            return fail(&self->failure, FAILURE_DAMAGE,
                        "the file is wrapped too many times over; unpack it first");
        if (!add_layer(self, kind == CONTAINER_GZIP ? gzip_stream_new(below, &self->gzip)
                                                    : archive_stream_new(below, kind)))
            return false;
        if (has_members(kind)) {
            self->archives[self->archive_count++] = (open_archive){self->top, self->name.length};
            return true;
        }
    }
}

/* Moves to the innermost archive's next member that is an input. If there is none, that archive is
 * done with, perhaps with a failure. */
static bool enter_member(source *self, omissions *left_out)
{
    const open_archive *inner = &self->archives[self->archive_count - 1];
    drop_layers_above(self, inner->layer);
    /* If damage in the last member ended the whole archive, that member has the row for it. */
    bool was_reported = archive_is_lost(inner->layer);
    while (!was_reported) {
        self->name.length = inner->name_length;
        buffer_append_text(&self->name, ":");
        member_kind kind = archive_next_member(inner->layer, &self->name);
        if (kind == MEMBER_NONE || self->name.failed)
            break;
        span name = buffer_span(&self->name);
        const char *reason =
            reason_to_leave_out(span_between(name.at + inner->name_length + 1, span_end(name)));
        if (!reason && kind == MEMBER_FILE)
            return true;
        if (!reason)
            return fail(&self->failure, FAILURE_SYSTEM,
                        "the member is a link, whose text cannot be had from a stream; pack it "
                        "with tar --dereference --hard-dereference, or zip without -y");
        if (!omissions_add(left_out, name, reason))
            return fail_memory(&self->failure);
    }
    self->name.length = inner->name_length;
    if (!was_reported)
        self->failure = inner->layer->failure;
    self->archive_count--;
    return false;
}

void source_close(source *self)
{
    drop_layers_above(self, NULL);
    self->archive_count = 0;
    self->is_fresh = false;
}

source_event source_next(source *self, omissions *left_out)
{
    self->failure.kind = FAILURE_NONE;
    if (self->is_fresh && !self->top) {
        self->is_fresh = false;
        if (self->known_cause && !self->name.failed)
            fail(&self->failure, FAILURE_SYSTEM, "%s", self->known_cause);
        else
            fail_memory(&self->failure);
    }
    while (self->failure.kind == FAILURE_NONE && (self->is_fresh || self->archive_count > 0)) {
        bool has_bytes = self->is_fresh || enter_member(self, left_out);
        size_t archives = self->archive_count;
        self->is_fresh = false;
        if (self->name.failed)
            fail_memory(&self->failure);
        else if (has_bytes && unwrap(self) && self->archive_count == archives)
            return SOURCE_TEXT;
    }
    return self->failure.kind != FAILURE_NONE ? SOURCE_FAILED : SOURCE_END;
}

void source_free(source *self)
{
    source_close(self);
    buffer_free(&self->name);
}
