/* Text on its way into HTML or SVG. */
#ifndef REPORT_XML_H
#define REPORT_XML_H

#include "base/buffer.h"

/* Appends UTF-8 `text` so that it stays text, between tags or in a quoted attribute. Control
 * characters other than tab and line feed, which XML forbids or changes, become U+FFFD. */
void xml_append_text(buffer *to, span text);

#endif
