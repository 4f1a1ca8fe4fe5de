// A summary's JSON document back to rows.
#include "summary/stored.h"

#include <jansson.h>

// Far above any real figure, and small enough to be squared, summed and made an integer.
static const double GREATEST_FIGURE = 1e18;

static bool read_figure(const json_t *object, const char *name, bool required, double *figure,
                        struct error *error) {
    const json_t *value = json_object_get(object, name);
    if (!value || json_is_null(value))
        return !required || fail(error, "\"%s\" is missing", name);
    *figure = json_number_value(value);
    if (!json_is_number(value))
        return fail(error, "\"%s\" is not a number", name);
    return (*figure >= 0 && *figure <= GREATEST_FIGURE) ||
           fail(error, "\"%s\" is out of range", name);
}

static bool read_measure(const json_t *object, struct measure_name name, bool required,
                         struct measure *measure, struct error *error) {
    double deviation = 0;
    if (!read_figure(object, name.mean, required, &measure->mean, error) ||
        !read_figure(object, name.deviation, false, &deviation, error))
        return false;
    measure->variance = deviation * deviation;
    return true;
}

static bool read_figures(const json_t *object, struct stored_row *row, struct error *error) {
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        if (!read_measure(object, quantity_names[quantity], true, &row->of[quantity], error))
            return false;
    return true;
}

static bool read_row(struct stored *stored, const json_t *object, struct error *error) {
    if (!json_is_object(object))
        return fail(error, "it is not an object");
    const char *texts[GROUP_KEY_COUNT];
    for (size_t i = 0; i < stored->grouping.count; i++) {
        const char *name = group_key_name(stored->grouping.keys[i]);
        const json_t *value = json_object_get(object, name);
        if (!value)
            return fail(error, "\"%s\" is missing; was it written with --by=%s?", name, name);
        texts[i] = json_string_value(value);
        if (!texts[i] && !json_is_null(value))
            return fail(error, "\"%s\" is not a string", name);
    }
    struct stored_row row = {};
    if (!read_figures(object, &row, error))
        return false;
    stored_row_add(stored_row_named(stored, texts), &row);
    stored_row_add(&stored->total, &row);
    return true;
}

static bool read_grouping(struct grouping *grouping, const json_t *document, struct error *error) {
    const json_t *keys = json_object_get(document, "by");
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const char *name = json_string_value(json_array_get(keys, i));
        struct error cause;
        if (!grouping_parse(grouping, name ? name : "", &cause))
            return fail(error, "\"by\": %s", cause.message);
    }
    const json_t *first = json_array_get(json_object_get(document, "rows"), 0);
    for (enum group_key key = 0; !keys && key < GROUP_KEY_COUNT; key++)
        if (json_object_get(first, group_key_name(key)))
            grouping->keys[grouping->count++] = key;
    return grouping->count || fail(error, "\"by\" does not list the keys of the rows");
}

static bool read_run(struct stored *stored, const json_t *run, struct error *error) {
    if (!json_is_object(run))
        return fail(error, "it is missing, or not an object");
    double runs = 1;
    if (!read_figure(run, "runs", false, &runs, error))
        return false;
    if (runs < 1 || runs > UINT32_MAX)
        return fail(error, "\"runs\" is out of range");
    stored->runs = (uint32_t)runs;
    for (enum run_time time = 0; time < RUN_TIME_COUNT; time++)
        if (!read_measure(run, run_time_names[time], false, &stored->times[time], error))
            return false;
    return true;
}

static bool check_format(const json_t *document, struct error *error) {
    const json_t *format = json_object_get(document, "format");
    if (format && !json_is_number(format))
        return fail(error, "\"format\" is not a number");
    if (json_number_value(format) > SUMMARY_FORMAT)
        return fail(error, "it has format %g, and this trapline reads only %d",
                    json_number_value(format), SUMMARY_FORMAT);
    if (json_object_get(document, "interval"))
        return fail(error, "it holds intervals; write it again without --interval");
    if (json_number_value(format) != SUMMARY_FORMAT)
        return fail(error, "it lacks \"format\": %d; write a summary with -c --json -o FILE",
                    SUMMARY_FORMAT);
    return json_is_array(json_object_get(document, "rows")) ||
           fail(error, "it has no list of \"rows\"; write a summary with -c --json -o FILE");
}

static bool read_document(struct stored *stored, const json_t *document, struct error *error) {
    struct error cause;
    if (!read_run(stored, json_object_get(document, "run"), &cause))
        return fail(error, "\"run\": %s", cause.message);
    if (!stored->grouping.count && !read_grouping(&stored->grouping, document, error))
        return false;
    const json_t *rows = json_object_get(document, "rows");
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (!read_row(stored, json_array_get(rows, i), &cause))
            return fail(error, "row %zu: %s", i + 1, cause.message);
    // Rows rise and fall together, so only the writer knew the variance of their sum.
    const json_t *total = json_object_get(document, "total");
    struct stored_row given = stored->total;
    if (total && !read_figures(total, &given, &cause))
        return fail(error, "\"total\": %s", cause.message);
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        stored->total.of[quantity].variance = given.of[quantity].variance;
    return true;
}

static size_t skip_space(const char *text, size_t at, size_t length) {
    while (at < length && text[at] && strchr(" \t\r\n", text[at]))
        at++;
    return at;
}

bool stored_read(struct stored *stored, const char *text, size_t length, struct error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t start = strlen(byte_order_mark);
    if (length < start || memcmp(text, byte_order_mark, start) != 0)
        start = 0;
    if (skip_space(text, start, length) == length)
        return fail(error, "it is empty");
    json_error_t syntax;
    json_auto_t *document = json_loadb(
        text + start, length - start,
        JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &syntax);
    if (!document)
        return fail(error, "it is not JSON: line %d, column %d: %s", syntax.line, syntax.column,
                    syntax.text);
    if (!check_format(document, error))
        return false;
    if (skip_space(text, start + (size_t)syntax.position, length) != length)
        return fail(error, "more follows the summary; a file must hold only one");
    return read_document(stored, document, error);
}
