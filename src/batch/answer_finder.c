#include "batch/answer_finder.h"

#include <unistd.h>

#include "io/answer_files.h"
#include "io/safe_file.h"

static void open_input(const answer_finder *self, const listed_file *input, source *to)
{
    if (!self->has_copy) {
        source_open(to, input);
        return;
    }
    (void)lseek(self->copy, 0, SEEK_SET);
    source_open_descriptor(to, input->path, self->copy);
}

bool answer_finder_open(answer_finder *self, const settings *options, const listed_file *input,
                        source *to)
{
    listed_file opened = *input;
    bool is_pipe = !input->is_regular && input->inode != 0;
    bool is_read_once = !input->bytes.at && !input->cause && !input->copy &&
                        (is_pipe || is_standard_stream(input->path));
    if (reads_answer_files(options) && is_read_once) {
        self->copy = copy_to_nameless_file(input->path, to->is_cancelled, &self->copy_failure);
        self->has_copy = self->copy >= 0;
        opened.cause = self->has_copy ? NULL : self->copy_failure.message;
    }
    open_input(self, &opened, to);
    return self->copy_failure.kind != FAILURE_MEMORY;
}

bool answer_finder_look(answer_finder *self, const settings *options, const listed_file *input,
                        const source *at, const answer_page **page)
{
    span name = buffer_span(&at->name);
    bool is_member = at->archive_count > 0;
    *page = NULL;
    if (!reads_answer_files(options) ||
        !(is_member ? is_named_as_test(name) || is_named_as_answers(name) : input->answers != NULL))
        return true;
    if (!self->has_read_book) {
        source other = {.gzip = {options->inflater, options->batch_size, NULL},
                        .is_cancelled = at->is_cancelled};
        if (is_member)
            open_input(self, input, &other);
        else
            source_open(&other, &(listed_file){.path = input->answers});
        self->has_read_book = answer_book_read(&self->book, &other, options->rules.max_record);
        source_free(&other);
        if (!self->has_read_book)
            return false;
    }
    const answer_page *found = answer_book_find(&self->book, name);
    if (found && (is_named_as_test(name) || (found->has_test && span_equals(found->name, name))))
        *page = found;
    return true;
}

void answer_finder_close(answer_finder *self)
{
    answer_book_free(&self->book);
    if (self->has_copy)
        (void)close(self->copy);
    self->has_copy = self->has_read_book = false;
    self->copy_failure.kind = FAILURE_NONE;
}
