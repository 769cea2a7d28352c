#include "report/json_writer.h"

#include <inttypes.h>
#include <math.h>

enum { INDENT = 2 };

static void start_line(const json_writer *self)
{
    buffer_printf(self->to, "\n%*s", INDENT * self->depth, "");
}

static void start_value(json_writer *self, const char *name)
{
    if (self->follows_value)
        buffer_append_text(self->to, ",");
    if (self->depth > 0)
        start_line(self);
    if (name) {
        json_append_string(self->to, span_of(name));
        buffer_append_text(self->to, ": ");
    }
    self->follows_value = true;
}

static void open_nest(json_writer *self, const char *name, const char *bracket)
{
    start_value(self, name);
    buffer_append_text(self->to, bracket);
    self->depth++;
    self->follows_value = false;
}

static void close_nest(json_writer *self, const char *bracket)
{
    self->depth--;
    if (self->follows_value)
        start_line(self);
    buffer_append_text(self->to, bracket);
    self->follows_value = true;
    if (self->depth == 0)
        buffer_append_text(self->to, "\n");
}

void json_open_object(json_writer *self, const char *name)
{
    open_nest(self, name, "{");
}

void json_close_object(json_writer *self)
{
    close_nest(self, "}");
}

void json_open_array(json_writer *self, const char *name)
{
    open_nest(self, name, "[");
}

void json_close_array(json_writer *self)
{
    close_nest(self, "]");
}

void json_write_null(json_writer *self, const char *name)
{
    start_value(self, name);
    buffer_append_text(self->to, "null");
}

void json_write_bool(json_writer *self, const char *name, bool value)
{
    start_value(self, name);
    buffer_append_text(self->to, value ? "true" : "false");
}

void json_write_count(json_writer *self, const char *name, uint64_t value)
{
    start_value(self, name);
    buffer_printf(self->to, "%" PRIu64, value);
}

void json_write_integer(json_writer *self, const char *name, int64_t value)
{
    start_value(self, name);
    buffer_printf(self->to, "%" PRId64, value);
}

void json_write_real(json_writer *self, const char *name, double value)
{
    if (!isfinite(value)) {
        json_write_null(self, name);
        return;
    }
    start_value(self, name);
    buffer_printf(self->to, "%.6g", value);
}

void json_write_text(json_writer *self, const char *name, span text)
{
    if (!text.at) {
        json_write_null(self, name);
        return;
    }
    start_value(self, name);
    json_append_string(self->to, text);
}

void json_write_raw(json_writer *self, const char *name, span json)
{
    start_value(self, name);
    buffer_append(self->to, json.at, json.length);
}
