/* A table of text, to print in a terminal or to put on a page. */
#ifndef FROGLET_REPORT_TABLE_H
#define FROGLET_REPORT_TABLE_H

#include "base/bytes.h"

/* Starts from zero, but for `heading_rows`. */
typedef struct {
    int heading_rows;
    Bytes cells; /* each ends with a tab, and each row with a newline */
} Table;

[[gnu::format(printf, 2, 3)]]
void table_cell(Table *table, const char *format, ...);
void table_end_row(Table *table);

/* A whole row, with tabs between its cells. Not for users' text. */
[[gnu::format(printf, 2, 3)]]
void table_row(Table *table, const char *format, ...);

/* Both append. In text, a column of numbers is aligned to the right. */
void table_text(const Table *table, Bytes *text);
void table_html(const Table *table, Bytes *html);

void table_free(Table *table);

#endif
