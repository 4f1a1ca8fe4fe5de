// Columns of figures and names. Zero-initialise, add the columns, and then the cells row by row.
//
// Where the screen is too narrow, names are cut, and then move to a line of their own.
#pragma once

#include "summary/report/screen.h"
#include "summary/report/units.h"

enum column_kind {
    COLUMN_FIGURES,
    COLUMN_NAMES,
    COLUMN_LINES, // each line of a cell goes under its row
};

enum { TABLE_MAX_COLUMNS = 20 };

struct table {
    enum column_kind kinds[TABLE_MAX_COLUMNS];
    size_t column_count;
    char **cells; // the headings first
    size_t cell_count;
};

void table_column(struct table *table, enum column_kind kind, const char *heading);
void table_figure(struct table *table, struct figure figure);
// Takes the program's bytes.
void table_name(struct table *table, const char *name);
// Fills the rest of the row with empty cells.
void table_end_row(struct table *table);
// Leaves out the columns that are empty, and frees the table.
void table_render(struct table *table, struct screen *screen);
