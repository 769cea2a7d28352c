#include "batch/answer_finder.h"

#include <unistd.h>

#include "io/answer_files.h"
#include "io/safe_file.h"

bool answer_finder_open(answer_finder *self, const settings *options, const listed_file *input,
                        source *to)
{
    self->input = *input;
    bool is_pipe = !input->is_regular && input->inode != 0;
    bool is_read_once = !input->bytes.at && !input->cause && !input->has_copy &&
                        (is_pipe || is_standard_stream(input->path));
    if (reads_answer_files(options) && is_read_once) {
        self->input.copy =
            copy_to_nameless_file(input->path, to->is_cancelled, &self->copy_failure);
        self->owns_copy = self->input.has_copy = self->input.copy >= 0;
        self->input.cause = self->owns_copy ? NULL : self->copy_failure.message;
    }
    source_open(to, &self->input);
    return self->copy_failure.kind != FAILURE_MEMORY;
}

bool answer_finder_look(answer_finder *self, const settings *options, const source *at,
                        const answer_page **page)
{
    span name = buffer_span(&at->name);
    bool is_member = at->archive_count > 0;
    *page = NULL;
    if (!reads_answer_files(options) ||
        !(is_member ? is_named_as_test(name) || is_named_as_answers(name)
                    : self->input.answers != NULL))
        return true;
    if (!self->has_read_book) {
        source other = {.gzip = {options->inflater, options->batch_size, NULL},
                        .is_cancelled = at->is_cancelled};
        source_open(&other, is_member ? &self->input : &(listed_file){.path = self->input.answers});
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
    if (self->owns_copy)
        (void)close(self->input.copy);
    self->owns_copy = self->has_read_book = false;
    self->copy_failure.kind = FAILURE_NONE;
}
