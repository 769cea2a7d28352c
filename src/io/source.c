#include "io/source.h"

#include "io/archive_stream.h"
#include "io/safe_file.h"

/* An input that the library's caller holds in memory. */
typedef struct memory_stream {
    stream base;
    span rest;
} memory_stream;

static span take_bytes(stream *base, size_t wanted)
{
    span *rest = &((memory_stream *)base)->rest;
    span taken = {rest->at, rest->length < wanted ? rest->length : wanted};
    *rest = span_between(span_end(taken), span_end(*rest));
    return taken;
}

static size_t read_memory(stream *base, char *to, size_t room)
{
    span taken = take_bytes(base, room);
    memcpy(to, taken.at, taken.length);
    return taken.length;
}

static size_t fetch_memory(piece *self, fetch_tools *tools, char *to, failure *why)
{
    (void)tools;
    (void)why;
    memcpy(to, self->context, self->length);
    return self->length;
}

static bool claim_memory(stream *base, size_t wanted, piece *claimed)
{
    span taken = take_bytes(base, wanted);
    if (taken.length == 0)
        return false;
    claimed->fetch = fetch_memory;
    claimed->context = (void *)taken.at;
    claimed->length = taken.length;
    return true;
}

static stream *memory_stream_new(span bytes)
{
    static const stream_class memory_class = {.read = read_memory, .claim = claim_memory};
    memory_stream *self = stream_new(&memory_class, sizeof *self, NULL);
    if (!self)
        return NULL;
    self->rest = bytes;
    return &self->base;
}

void source_open(source *self, const listed_file *input)
{
    self->name.length = 0;
    buffer_append_text(&self->name, is_standard_stream(input->path) ? "stdin" : input->path);
    self->known_cause = input->cause;
    self->file = input->cause || input->bytes.at
                     ? NULL
                     : file_stream_open(input->path, input->has_copy ? &input->copy : NULL,
                                        self->is_cancelled);
    self->top = input->bytes.at ? memory_stream_new(input->bytes) : (stream *)self->file;
    self->layers = self->top != NULL;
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
    return compression_by_extension(name) != CONTAINER_NONE ||
           is_archive_extension(extension_of(name));
}

static span probe(const source *self, stream *below)
{
    span start = stream_peek(below, self->is_line_buffered ? 1 : CONTAINER_PROBE);
    while (start.length < CONTAINER_PROBE && !below->has_ended &&
           !memchr(start.at, '\n', start.length))
        start = stream_peek(below, start.length + 1);
    return start;
}

/* Adds layers until the top one gives text, or is an archive. */
static bool unwrap(source *self)
{
    self->is_misnamed = is_named_as_container(buffer_span(&self->name));
    for (;; self->is_misnamed = false) {
        stream *below = self->top;
        span start = probe(self, below);
        container kind = container_of(start);
        if (start.length == 0 && self->is_misnamed && below->failure.kind == FAILURE_NONE)
            return fail(&self->failure, FAILURE_DAMAGE,
                        "the file is empty, which a compressed file never is; get it again");
        if (cause_for_unsupported_file(start))
            return fail(&self->failure, FAILURE_SYSTEM, "%s", cause_for_unsupported_file(start));
        if (kind == CONTAINER_NONE) {
            const encoding *from = encoding_of(start, self->encoding);
            return !from || add_layer(self, decoder_new(below, from));
        }
        if (self->layers >= MOST_LAYERS)
            return fail(&self->failure, FAILURE_DAMAGE,
                        "the file is wrapped too many times over; unpack it first");
        if (!add_layer(self, kind == CONTAINER_GZIP ? gzip_stream_new(below, &self->gzip)
                                                    : archive_stream_new(below, kind)))
            return false;
        if (has_members(kind)) {
            self->archives[self->archive_count++] = (open_archive){self->top, self->name.length, 0};
            return true;
        }
    }
}

/* Moves to the innermost archive's next member, and returns whether that is an input. If there is
 * none, that archive is done with, perhaps with a failure. */
static bool enter_member(source *self)
{
    open_archive *inner = &self->archives[self->archive_count - 1];
    drop_layers_above(self, inner->layer);
    /* If damage in the last member ended the whole archive, that member has the row for it. */
    bool was_reported = archive_is_lost(inner->layer);
    self->name.length = inner->name_length;
    buffer_append_text(&self->name, ":");
    member_kind kind = was_reported ? MEMBER_NONE : archive_next_member(inner->layer, &self->name);
    if (kind == MEMBER_NONE || self->name.failed) {
        self->name.length = inner->name_length;
        if (!was_reported)
            self->failure = inner->layer->failure;
        self->archive_count--;
        return false;
    }
    inner->members++;
    span name = buffer_span(&self->name);
    span member = span_between(name.at + inner->name_length + 1, span_end(name));
    self->reason =
        (self->reason_to_leave_out ? self->reason_to_leave_out : reason_to_leave_out)(member);
    if (self->reason == cause_unfinished) {
        self->reason = NULL;
        return fail(&self->failure, FAILURE_DAMAGE, "%s", cause_unfinished);
    }
    if (!self->reason && kind == MEMBER_LINK)
        return fail(&self->failure, FAILURE_SYSTEM,
                    "the member is a link, whose text cannot be had from a stream; pack it "
                    "with tar --dereference --hard-dereference, or zip without -y");
    return !self->reason;
}

archive_member source_member(const source *self)
{
    if (self->archive_count == 0 || self->name.failed)
        return (archive_member){span_of(""), 0};
    span name = buffer_span(&self->name);
    name = span_between(name.at + self->archives[0].name_length + 1, span_end(name));
    while (span_starts_with(name, "./"))
        name = span_between(name.at + 2, span_end(name));
    return (archive_member){name, self->archives[0].members};
}

void source_close(source *self)
{
    drop_layers_above(self, NULL);
    self->archive_count = 0;
    self->is_fresh = false;
}

source_event source_next(source *self)
{
    self->reason = NULL;
    self->failure.kind = FAILURE_NONE;
    if (self->is_fresh && !self->top) {
        self->is_fresh = false;
        if (self->known_cause && !self->name.failed)
            fail(&self->failure, FAILURE_SYSTEM, "%s", self->known_cause);
        else
            fail_memory(&self->failure);
    }
    while (self->failure.kind == FAILURE_NONE && (self->is_fresh || self->archive_count > 0)) {
        bool has_bytes = self->is_fresh || enter_member(self);
        size_t archives = self->archive_count;
        self->is_fresh = false;
        if (self->name.failed)
            fail_memory(&self->failure);
        else if (self->reason)
            return SOURCE_LEFT_OUT;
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
