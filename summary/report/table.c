#include "summary/report/table.h"

#include "base/alloc.h"

#include <stdlib.h>

enum { NARROWEST_NAME = 20 };

static const char under_row[] = "      ";

void table_column(struct table *table, enum column_kind kind, const char *heading) {
    table->kinds[table->column_count++] = kind;
    APPEND(table->cells, table->cell_count, xstrdup(heading));
}

void table_figure(struct table *table, struct figure figure) {
    APPEND(table->cells, table->cell_count, xstrdup(figure.text));
}

void table_name(struct table *table, const char *name) {
    bool has_lines = table->kinds[table->cell_count % table->column_count] == COLUMN_LINES;
    struct buffer shown = {};
    while (*name) {
        size_t length = strcspn(name, has_lines ? "\n" : "");
        append_shown(&shown, name, length);
        name += length;
        if (*name)
            buffer_append_char(&shown, *name++);
    }
    APPEND(table->cells, table->cell_count, xstrdup(buffer_text(&shown)));
    buffer_free(&shown);
}

void table_end_row(struct table *table) {
    while (table->cell_count % table->column_count)
        table_name(table, "");
}

struct layout {
    size_t widths[TABLE_MAX_COLUMNS]; // 0 for a column that is not on the row's own line
    bool below[TABLE_MAX_COLUMNS];
    size_t gap;
    size_t name_limit;
};

static size_t width_of(const struct table *table, const struct layout *layout, size_t column) {
    size_t width = layout->widths[column];
    return table->kinds[column] == COLUMN_NAMES ? MIN(width, layout->name_limit) : width;
}

static size_t line_width(const struct table *table, const struct layout *layout) {
    size_t width = 0;
    for (size_t column = 0; column < table->column_count; column++)
        if (layout->widths[column])
            width += (width ? layout->gap : 0) + width_of(table, layout, column);
    return width;
}

static bool squeeze(const struct table *table, struct layout *layout, size_t columns) {
    layout->gap = 2;
    layout->name_limit = columns;
    while (line_width(table, layout) > columns && layout->name_limit > NARROWEST_NAME)
        if (--layout->name_limit < 2 * NARROWEST_NAME && layout->gap > 1) {
            layout->gap = 1;
            layout->name_limit = columns;
        }
    return line_width(table, layout) <= columns;
}

static struct layout lay_out(const struct table *table, size_t columns) {
    struct layout layout = {.gap = 2, .name_limit = SIZE_MAX};
    for (size_t i = table->column_count; i < table->cell_count; i++) {
        size_t column = i % table->column_count;
        if (!table->cells[i][0])
            continue;
        size_t width = MAX(strlen(table->cells[i]), strlen(table->cells[column]));
        layout.below[column] = table->kinds[column] == COLUMN_LINES;
        layout.widths[column] = layout.below[column] ? 0 : MAX(layout.widths[column], width);
    }
    for (size_t column = table->column_count;
         columns && !squeeze(table, &layout, columns) && column--;)
        if (table->kinds[column] == COLUMN_NAMES && layout.widths[column]) {
            layout.widths[column] = 0;
            layout.below[column] = true;
        }
    return layout;
}

static void flush_line(struct screen *screen, struct buffer *line) {
    if (line->length)
        screen_line(screen, under_row, buffer_text(line));
    line->length = 0;
}

// Names share a line while they fit.
static void render_below(const struct table *table, const struct layout *layout, char **cells,
                         struct screen *screen) {
    AUTO_BUFFER struct buffer line = {};
    for (size_t column = 0; column < table->column_count; column++) {
        char *rest = cells[column];
        for (const char *text; layout->below[column] && (text = strsep(&rest, "\n")) && *text;) {
            if (table->kinds[column] == COLUMN_LINES ||
                strlen(under_row) + line.length + strlen("  ") + strlen(text) > screen->columns)
                flush_line(screen, &line);
            buffer_printf(&line, "%s%s", line.length ? "  " : "", text);
        }
    }
    flush_line(screen, &line);
}

static void render_row(const struct table *table, const struct layout *layout, char **cells,
                       struct screen *screen) {
    struct buffer *out = screen->out;
    size_t start = out->length;
    for (size_t column = 0; column < table->column_count; column++) {
        size_t width = width_of(table, layout, column);
        if (!width)
            continue;
        size_t end = out->length + width + layout->gap;
        if (table->kinds[column] == COLUMN_FIGURES)
            buffer_printf(out, "%*s", (int)width, cells[column]);
        else
            append_cut(out, cells[column], width);
        buffer_printf(out, "%*s", (int)(end - out->length), "");
    }
    while (out->length > start && out->data[out->length - 1] == ' ')
        out->length--;
    buffer_append_char(out, '\n');
    render_below(table, layout, cells, screen);
}

void table_render(struct table *table, struct screen *screen) {
    struct layout layout = lay_out(table, screen->columns);
    bool has_rows = table->cell_count > table->column_count;
    for (size_t i = 0; has_rows && i < table->cell_count; i += table->column_count) {
        if (!i)
            screen_emphasise(screen, true);
        render_row(table, &layout, &table->cells[i], screen);
        if (!i)
            screen_emphasise(screen, false);
    }
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i]);
    free((void *)table->cells);
}
