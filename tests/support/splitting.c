#include "splitting.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "io/descriptor.h"
#include "io/file_stream.h"

enum { MOST_WAITING = 80, MOST_ASKED = 70000 };

const inflater *inflater_draw(dice *luck)
{
    size_t count = 1;
    while (inflater_at(count))
        count++;
    return inflater_at(dice_below(luck, count));
}

split_setup splitting_draw(size_t block, dice *luck)
{
    static const unsigned widths[] = {1, 1, 2, 3, 7, 32};
    size_t text = dice_between(luck, block / 4, block << dice_below(luck, 6)) + 8;
    return (split_setup){.inflater = inflater_draw(luck),
                         .threads = DICE_PICK(luck, widths),
                         .sizes = {text, dice_one_in(luck, 6) ? text : 2 * text + 16 * block,
                                   dice_one_in(luck, 6) ? block / 2 : 3 * block},
                         .read_size = dice_between(luck, block / 16 + 1, 2 * block + 1),
                         .saves_tokens = dice_one_in(luck, 2),
                         .is_piped = dice_one_in(luck, 2),
                         .waits_for_chunks = dice_one_in(luck, 2),
                         .is_auto = dice_one_in(luck, 4),
                         .sleep = 2};
}

/* Like a pipe, it cannot be read by offset. */
typedef struct pipe_stream {
    stream base;
    span rest;
} pipe_stream;

static size_t read_pipe(stream *base, char *to, size_t room)
{
    span *rest = &((pipe_stream *)base)->rest;
    size_t length = room < rest->length ? room : rest->length;
    memcpy(to, rest->at, length);
    *rest = span_between(rest->at + length, span_end(*rest));
    return length;
}

static stream *open_bytes(span bytes, bool is_piped)
{
    static const stream_class pipe_class = {.read = read_pipe};
    if (is_piped) {
        pipe_stream *opened = stream_new(&pipe_class, sizeof *opened, NULL);
        REQUIRE(opened);
        opened->rest = bytes;
        return &opened->base;
    }
    char path[32];
    int descriptor = memfd_create("input", 0);
    REQUIRE(descriptor >= 0 && write_all(descriptor, bytes.at, bytes.length));
    (void)snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    file_stream *opened = file_stream_open(path, NULL, NULL);
    REQUIRE(opened && close(descriptor) == 0);
    return &opened->base;
}

typedef struct simulation {
    stream *top;
    dice *luck;
    fetch_tools tools;
    piece prefetches[MOST_WAITING];
    size_t prefetch_count;
    piece claimed[3];
    inflated out;
} simulation;

static void finish_a_prefetch(simulation *self)
{
    piece *chosen = &self->prefetches[dice_below(self->luck, self->prefetch_count)];
    chosen->run_prefetch(chosen, &self->tools);
    self->out.prefetches++;
    piece_reset(chosen);
    buffer_free(&chosen->stored.copy);
    *chosen = self->prefetches[--self->prefetch_count];
    self->prefetches[self->prefetch_count] = (piece){0};
}

static void start_prefetches(simulation *self, double sleep)
{
    double now = 1 + (double)self->out.text.length;
    thread_load load = {now, sleep * now, .would_sleep = dice_one_in(self->luck, 4)};
    while (self->prefetch_count < MOST_WAITING &&
           stream_start_prefetch(self->top, load, &self->prefetches[self->prefetch_count]))
        self->prefetch_count++;
}

/* Claims a few pieces before it fetches any. Returns false if there was none. */
static bool take_pieces(simulation *self, size_t wanted)
{
    size_t count = 0;
    while (count < COUNT_OF(self->claimed) &&
           stream_claim(self->top, wanted, &self->claimed[count]))
        count++;
    for (piece *each = self->claimed; each < self->claimed + COUNT_OF(self->claimed);
         piece_reset(each++)) {
        if (each >= self->claimed + count || self->out.ending.kind != FAILURE_NONE)
            continue;
        char *to = buffer_reserve(&self->out.text, each->length);
        REQUIRE(to);
        size_t length = each->fetch(each, &self->tools, to, &self->out.ending);
        self->out.text.length += each->accept ? each->accept(each, &self->out.ending) : length;
    }
    return count > 0;
}

/* Returns false at the end. */
static bool take_text(simulation *self, size_t most)
{
    size_t wanted = dice_between(self->luck, 1, most);
    if (!dice_one_in(self->luck, 4) && take_pieces(self, wanted))
        return self->out.ending.kind == FAILURE_NONE;
    char *to = buffer_reserve(&self->out.text, wanted);
    REQUIRE(to);
    size_t length = stream_read(self->top, to, wanted);
    self->out.text.length += length;
    self->out.ending = length == 0 ? self->top->failure : self->out.ending;
    return length > 0;
}

inflated splitting_inflate(span bytes, split_setup setup, dice *luck)
{
    split_context shared = split_context_for(setup.threads, setup.sizes, !setup.is_auto);
    shared.saves_tokens = setup.saves_tokens;
    gzip_options options = {setup.inflater, setup.read_size, setup.threads > 0 ? &shared : NULL};
    simulation self = {.top = gzip_stream_new(open_bytes(bytes, setup.is_piped), &options),
                       .luck = luck};
    REQUIRE(self.top);
    do {
        start_prefetches(&self, setup.sleep);
        while (self.prefetch_count > 0 &&
               (setup.waits_for_chunks ? stream_awaits_prefetch(self.top) : !dice_one_in(luck, 3)))
            finish_a_prefetch(&self);
    } while (take_text(&self, 4 * setup.read_size < MOST_ASKED ? 4 * setup.read_size : MOST_ASKED));

    stream *file = stream_free(self.top); /* prefetch tasks may outlast their stream */
    while (self.prefetch_count > 0)
        finish_a_prefetch(&self);
    (void)stream_free(file);
    for (size_t i = 0; i < MOST_WAITING; i++)
        buffer_free(&self.prefetches[i].stored.copy);
    for (size_t i = 0; i < COUNT_OF(self.claimed); i++)
        buffer_free(&self.claimed[i].stored.copy);
    fetch_tools_free(&self.tools);
    REQUIRE(shared.chunks.held == 0);
    slab_pool_free(&shared.chunks);
    self.out.split = shared.report;
    return self.out;
}

static bool is_padding(const z_stream *zlib)
{
    for (size_t at = 0; at < zlib->avail_in; at++)
        if (zlib->next_in[at] != 0)
            return false;
    return true;
}

/* Appends all the text that zlib finds in `bytes`, and steps past what it took. They are gzip
 * members, or one raw stream. Returns zlib's last status. */
static int inflate_with_zlib(span *bytes, bool is_raw, buffer *text)
{
    enum { STEP = 1 << 16 };
    z_stream zlib = {.next_in = (Bytef *)bytes->at, .avail_in = (uInt)bytes->length};
    REQUIRE(inflateInit2(&zlib, is_raw ? -MAX_WBITS : 16 + MAX_WBITS) == Z_OK);
    int status = Z_OK;
    while (status == Z_OK) {
        REQUIRE((zlib.next_out = (Bytef *)buffer_reserve(text, STEP)));
        zlib.avail_out = STEP;
        status = inflate(&zlib, Z_NO_FLUSH);
        text->length += STEP - zlib.avail_out;
        if (status == Z_STREAM_END && !is_raw && !is_padding(&zlib))
            status = inflateReset(&zlib);
    }
    *bytes = (span){(const char *)zlib.next_in, zlib.avail_in};
    REQUIRE(inflateEnd(&zlib) == Z_OK);
    return status;
}

/* One call, on the first `shown` bytes of `rest`. A sanitizer sees any step outside the buffers. */
static inflate_status run_in_exact_buffers(inflate_state *state, span *rest, size_t shown,
                                           size_t room, buffer *text)
{
    char *in = malloc(shown + (shown == 0));
    char *out = malloc(room);
    REQUIRE(in && out);
    inflate_cursor cursor = {{memcpy(in, rest->at, shown), shown},
                             .is_all = shown == rest->length,
                             .stop = room % 2 ? 0 : UINT64_MAX,
                             .out = out,
                             .out_end = out + room};
    inflate_status status = inflate_run(state, &cursor);
    buffer_append(text, out, (size_t)(cursor.out - out));
    *rest = span_between(rest->at + (cursor.in.at - in), span_end(*rest));
    free(in);
    free(out);
    return status;
}

/* Until the data's end, or until it asks for input beyond that. */
static inflate_status inflate_in_parts(inflate_state *state, span *rest, size_t most, dice *luck,
                                       buffer *text)
{
    const char *shown_end = rest->at;
    inflate_status status = INFLATE_NEEDS_INPUT;
    do {
        if (status == INFLATE_NEEDS_INPUT) {
            size_t left = (size_t)(span_end(*rest) - shown_end);
            size_t more = dice_between(luck, 1, most);
            shown_end += more < left ? more : left;
        }
        status = run_in_exact_buffers(state, rest, (size_t)(shown_end - rest->at),
                                      dice_between(luck, 1, most), text);
    } while (status == INFLATE_NEEDS_ROOM || status == INFLATE_AT_BLOCK ||
             (status == INFLATE_NEEDS_INPUT && shown_end < span_end(*rest)));
    return status;
}

bool inflater_check(span data, const inflater *with, size_t most, dice *luck)
{
    char about[200];
    (void)snprintf(about, sizeof about, "%zu bytes, %s, in parts of %zu, luck %llu", data.length,
                   with->name, most, (unsigned long long)luck->state);
    buffer reference = {0};
    span wanted_rest = data;
    int verdict = inflate_with_zlib(&wanted_rest, true, &reference);
    inflate_status wanted = verdict == Z_STREAM_END   ? INFLATE_END
                            : verdict == Z_DATA_ERROR ? INFLATE_DAMAGED
                                                      : INFLATE_NEEDS_INPUT;

    inflate_state *state = malloc(sizeof *state);
    REQUIRE(state);
    inflate_init(state, with);
    (void)inflate_start(state, 0, 0);
    buffer text = {0};
    inflate_status status = inflate_in_parts(state, &data, most, luck, &text);
    CHECK(status == wanted, "%s: status %d, not %d", about, status, wanted);
    CHECK(text.length == reference.length &&
              memcmp(buffer_span(&text).at, buffer_span(&reference).at, text.length) == 0,
          "%s: %zu bytes of text, which are not zlib's %zu", about, text.length, reference.length);
    CHECK(status != INFLATE_END ||
              (data.length == wanted_rest.length && state->is_with_zlib == with->is_zlib),
          "%s: it ends elsewhere, or zlib had to help", about);
    inflate_free(state);
    free(state);
    buffer_free(&text);
    buffer_free(&reference);
    return status == INFLATE_END;
}

double splitting_check(span bytes, split_setup setup, dice *luck)
{
    char about[200];
    (void)snprintf(about, sizeof about, "%zu bytes, %s, %u wide, %s for %zu, luck %llu",
                   bytes.length, setup.inflater->name, setup.threads,
                   setup.saves_tokens ? "tokens" : "cells", setup.sizes.text,
                   (unsigned long long)luck->state);
    inflated split = splitting_inflate(bytes, setup, luck);
    setup.threads = 0;
    inflated plain = splitting_inflate(bytes, setup, luck);
    buffer reference = {0};
    bool is_whole =
        inflate_with_zlib(&(span){bytes.at, bytes.length}, false, &reference) == Z_STREAM_END;

    bool has_failed = split.ending.kind != FAILURE_NONE;
    CHECK(split.ending.kind == plain.ending.kind, "%s: split, '%s'; else '%s'", about,
          split.ending.message, plain.ending.message);
    /* BGZF has more to get wrong than zlib knows of. */
    bool is_bgzf = memmem(bytes.at, bytes.length, "BC\2", 4);
    CHECK(has_failed ? !is_whole || is_bgzf : is_whole, "%s: zlib disagrees: %s", about,
          split.ending.message);
    size_t common = split.text.length < reference.length ? split.text.length : reference.length;
    CHECK(memcmp(buffer_span(&split.text).at, buffer_span(&reference).at, common) == 0,
          "%s: the text differs", about);
    CHECK(split.text.length == reference.length ||
              (has_failed && is_bgzf && split.text.length < reference.length),
          "%s: %zu bytes of text, not %zu; unsplit, %zu", about, split.text.length,
          reference.length, plain.text.length);

    double share = (double)split.split.text_bytes / (double)(split.text.length + 1);
    buffer_free(&split.text);
    buffer_free(&plain.text);
    buffer_free(&reference);
    return share;
}
