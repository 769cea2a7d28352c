#include "batch/remarks.h"

#include "base/name_set.h"

remark_counts remarks_view(const remarks *self, span texts[REMARK_TEXTS])
{
    texts[0] = buffer_span(&self->left_out.named);
    texts[1] = buffer_span(&self->cut_short.named);
    texts[2] = buffer_span(&self->unread);
    return (remark_counts){self->left_out.count, self->cut_short.count};
}

bool remarks_merge(remarks *self, remark_counts counts, const span texts[REMARK_TEXTS])
{
    (void)omissions_merge(&self->left_out, counts.left_out, texts[0]);
    (void)omissions_merge(&self->cut_short, counts.cut_short, texts[1]);
    name_set_merge(&self->unread, texts[2]);
    return !remarks_failed(self);
}

void remarks_clear(remarks *self)
{
    self->left_out.count = self->cut_short.count = 0;
    self->left_out.named.length = self->cut_short.named.length = self->unread.length = 0;
}

void remarks_free(remarks *self)
{
    buffer_free(&self->left_out.named);
    buffer_free(&self->cut_short.named);
    buffer_free(&self->unread);
}
