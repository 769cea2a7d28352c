/* What a cell between bars says, without the markup that Markdown, HTML and wikis put round it. */
#ifndef PARSE_CSV_BARE_H
#define PARSE_CSV_BARE_H

#include "parse/keys.h"

/* Its words alone, run together. */
span bare_name(span cell, folded_name *room);

/* The value may also follow the name of its column, as in n = 3. */
span bare_value(span cell, key column, const own_names *names);

#endif
