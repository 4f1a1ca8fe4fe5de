#include "summary/report/export/page.h"

#include "output/writer.h"

#include <fcntl.h>

static const char page_html[] = {
#embed "page/page.html" suffix(, )
    0};

static const char page_style[] = {
#embed "page/page.css" suffix(, )
    0};

static const char page_script[] = {
#embed "page/common.js" suffix(, )
#embed "page/overview.js" suffix(, )
#embed "page/timeline.js" suffix(, )
#embed "page/tables.js" suffix(, )
#embed "page/charts.js" suffix(, )
#embed "page/flame.js" suffix(, )
#embed "page/sweep.js" suffix(, )
#embed "page/main.js" suffix(, )
    0};

// Copies the page up to the mark, puts `text` in its place, and returns the rest.
static const char *fill(struct buffer *out, const char *rest, const char *mark, const char *text,
                        size_t length) {
    const char *place = strstr(rest, mark);
    buffer_append(out, rest, (size_t)(place - rest));
    buffer_append(out, text, length);
    return place + strlen(mark);
}

void page_append(struct buffer *out, const struct buffer *document) {
    const char *rest = fill(out, page_html, "/* style */", page_style, strlen(page_style));
    rest = fill(out, rest, "/* data */", document->data, document->length);
    rest = fill(out, rest, "/* script */", page_script, strlen(page_script));
    buffer_append_text(out, rest);
}

bool page_write(const char *path, const struct buffer *document) {
    struct writer writer = {.fd = open_for_output(path, O_TRUNC), .name = path};
    if (writer.fd < 0)
        writer_fail(&writer);
    page_append(&writer.buffer, document);
    return writer_close(&writer);
}
