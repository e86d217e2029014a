#include "report/table.h"

#include "base/memory.h"
#include "report/page.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_COLUMNS = 64, MAX_CELL = 512 };

void table_cell(Table *table, const char *format, ...) {
    char cell[MAX_CELL];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cell, sizeof cell, format, arguments);
    va_end(arguments);
    for (char *c = cell; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = ' ';
    bytes_printf(&table->cells, "%s\t", cell);
}

void table_row(Table *table, const char *format, ...) {
    char row[MAX_CELL];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row, sizeof row, format, arguments);
    va_end(arguments);
    bytes_printf(&table->cells, "%s\t\n", row);
}

void table_end_row(Table *table) {
    bytes_printf(&table->cells, "\n");
}

typedef struct {
    const char *text;
    int size, row, column;
} Cell;

/* Start with a zero cell. */
static bool next_cell(const Table *table, Cell *cell) {
    const char *text = cell->text ? cell->text + cell->size + 1 : table->cells.at;
    if (!text || table->cells.failed) return false;
    cell->column = cell->text ? MIN(cell->column + 1, MAX_COLUMNS - 1) : 0;
    for (; *text == '\n'; text++) *cell = (Cell){.row = cell->row + 1};
    cell->text = text;
    cell->size = (int)strcspn(text, "\t");
    return *text;
}

static bool ends_row(const Cell *cell) {
    return cell->text[cell->size + 1] == '\n';
}

/* In UTF-8 characters. */
static int cell_width(const Cell *cell) {
    int width = 0;
    for (int k = 0; k < cell->size; k++) width += (cell->text[k] & 0xc0) != 0x80;
    return width;
}

typedef struct {
    int width;
    bool has_words;
} Column;

static void measure_columns(const Table *table, Column *columns) {
    for (Cell cell = {}; next_cell(table, &cell);) {
        Column *column = &columns[cell.column];
        column->width = MAX(column->width, cell_width(&cell));
        column->has_words |= cell.row >= table->heading_rows && isalpha((unsigned char)*cell.text);
    }
}

void table_text(const Table *table, Bytes *text) {
    Column columns[MAX_COLUMNS] = {{}};
    measure_columns(table, columns);
    int spaces = 0; /* held back, so that no line ends with them */
    for (Cell cell = {}; next_cell(table, &cell);) {
        int padding = columns[cell.column].width - cell_width(&cell),
            before = columns[cell.column].has_words ? 0 : padding;
        spaces += 2 + before;
        if (cell.size) bytes_printf(text, "%*s%.*s", spaces, "", cell.size, cell.text);
        spaces = (cell.size ? 0 : spaces) + padding - before;
        if (!ends_row(&cell)) continue;
        bytes_printf(text, "\n");
        spaces = 0;
    }
    text->failed |= table->cells.failed;
}

void table_html(const Table *table, Bytes *html) {
    static const char *const TAGS[2][2] = {{"td", "td class=text"}, {"th", "th class=text"}};
    Column columns[MAX_COLUMNS] = {{}};
    measure_columns(table, columns);
    bytes_printf(html, "<table>\n");
    for (Cell cell = {}; next_cell(table, &cell);) {
        if (!cell.column) bytes_printf(html, "<tr>");
        page_element(html, TAGS[cell.row < table->heading_rows][columns[cell.column].has_words], "%.*s",
                     cell.size, cell.text);
    }
    bytes_printf(html, "</table>\n");
    html->failed |= table->cells.failed;
}

void table_free(Table *table) {
    bytes_free(&table->cells);
}
