#include "batch/job.h"

void job_reset(job *self)
{
    piece_reset(&self->piece);
    self->fetch_failure.kind = FAILURE_NONE;
    arena_reset(&self->memory);
    self->records = (record_list){.records = self->records.records,
                                  .memory = &self->memory,
                                  .unread = &self->remarks.unread,
                                  .lost = &self->remarks.lost};
    self->results = (result_list){.results = self->results.results,
                                  .kept = &self->memory,
                                  .unread = &self->remarks.unread,
                                  .lost = &self->remarks.lost};
    self->tally = (tally){0};
    remarks_clear(&self->remarks);

    buffer *buffers[] = {&self->records.records, &self->parts,    &self->results.results,
                         &self->block,           &self->sections, &self->problems};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i]->length = 0;
}

void job_free(sched_job *base)
{
    job *self = (job *)base;
    slab_release(self->slab);
    slab_release(self->carry.from);
    arena_free(&self->memory);
    piece_reset(&self->piece);
    buffer_free(&self->piece.stored.copy);
    buffer_free(&self->records.records);
    speculative_scan_free(&self->ahead);
    buffer_free(&self->parts);
    remarks_free(&self->remarks);
    buffer_free(&self->results.results);
    buffer_free(&self->sections);
    buffer_free(&self->block);
    buffer_free(&self->problems);
}
