#include "io/answer_book.h"

#include <stdlib.h>

#include "io/answer_files.h"

enum { READ_SIZE = 64 << 10 };

static int compare_texts(span a, span b)
{
    int order = memcmp(a.at, b.at, a.length < b.length ? a.length : b.length);
    return order != 0 ? order : (a.length > b.length) - (a.length < b.length);
}

static int compare_pages(const void *a, const void *b)
{
    span first = ((const answer_page *)a)->name;
    span second = ((const answer_page *)b)->name;
    int order = compare_texts(stem_of(first), stem_of(second));
    order = order != 0 ? order : has_ending(second, ".ans") - has_ending(first, ".ans");
    return order != 0 ? order : compare_texts(first, second);
}

static answer_page *find_page(const answer_book *self, span name)
{
    answer_page *pages = (answer_page *)self->pages.bytes;
    size_t count = self->pages.length / sizeof *pages;
    size_t first = 0;
    for (size_t end = count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (compare_texts(stem_of(pages[middle].name), stem_of(name)) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first < count && span_equals(stem_of(pages[first].name), stem_of(name)) ? &pages[first]
                                                                                   : NULL;
}

const answer_page *answer_book_find(const answer_book *self, span name)
{
    const answer_page *found = find_page(self, name);
    return found || !self->lost.cause ? found : &self->lost;
}

static const char *unless_answers(span member)
{
    return is_named_as_answers(member) ? NULL : "no answer file";
}

static void read_whole(stream *from, uint64_t longest, buffer *text, failure *why)
{
    size_t length = 1;
    for (char *to; length > 0 && text->length <= longest && (to = buffer_reserve(text, READ_SIZE));)
        text->length += length = stream_read(from, to, READ_SIZE);
    *why = from->failure;
    if (text->failed)
        fail_memory(why);
    else if (length > 0)
        fail(why, FAILURE_SYSTEM, "it is longer than --max-record allows");
}

static bool add_page(answer_book *self, source *from, bool has_text, uint64_t longest)
{
    failure why = from->failure;
    buffer text = {0};
    if (has_text)
        read_whole(from->top, longest, &text, &why);
    answer_page page = {.name = arena_copy(&self->texts, buffer_span(&from->name))};
    if (why.kind == FAILURE_NONE)
        page.text = arena_copy(&self->texts, buffer_span(&text));
    else
        page.cause = arena_printf(&self->texts, "its answer file %s: %s",
                                  page.name.at ? page.name.at : "", why.message)
                         .at;
    buffer_free(&text);
    return why.kind != FAILURE_MEMORY && !self->texts.failed &&
           buffer_append(&self->pages, &page, sizeof page);
}

static bool note_loss(answer_book *self, const source *from, source_event event)
{
    const failure *why = event == SOURCE_TEXT ? &from->top->failure : &from->failure;
    if (why->kind != FAILURE_NONE)
        self->lost.cause =
            arena_printf(&self->texts, "its answer file may be lost: %s", why->message).at;
    return why->kind != FAILURE_MEMORY && !self->texts.failed;
}

bool answer_book_read(answer_book *self, source *from, uint64_t longest)
{
    buffer tests = {0};
    bool has_memory = true;
    from->reason_to_leave_out = unless_answers;
    for (source_event event; has_memory && (event = source_next(from)) != SOURCE_END;) {
        span name = buffer_span(&from->name);
        if (event != SOURCE_LEFT_OUT && is_named_as_answers(name))
            has_memory = add_page(self, from, event == SOURCE_TEXT, longest);
        else if (event != SOURCE_LEFT_OUT)
            has_memory = note_loss(self, from, event);
        else if (is_named_as_test(name))
            has_memory = omission_add(&tests, name, "");
    }
    source_close(from);
    if (self->pages.length > 0)
        qsort(self->pages.bytes, self->pages.length / sizeof(answer_page), sizeof(answer_page),
              compare_pages);

    omission test;
    for (span rest = buffer_span(&tests); has_memory && omission_take(&rest, &test);) {
        answer_page *page = find_page(self, span_of(test.path));
        if (page)
            page->has_test = true;
    }
    buffer_free(&tests);
    return has_memory;
}

void answer_book_free(answer_book *self)
{
    buffer_free(&self->pages);
    arena_free(&self->texts);
}
