#include "summary/report/export/page.h"

#include "output/writer.h"

#include <fcntl.h>

#define EMBED(path) ".incbin \"" path "\"\n"
#define TEXT(name, files) ".pushsection .rodata\n" #name ":\n" files ".byte 0\n.popsection\n"

// clang-format off
__asm__(TEXT(page_html, EMBED("summary/report/export/page/page.html"))
        TEXT(page_style, EMBED("summary/report/export/page/page.css"))
        TEXT(page_script, EMBED("summary/report/export/page/common.js")
                          EMBED("summary/report/export/page/overview.js")
                          EMBED("summary/report/export/page/timeline.js")
                          EMBED("summary/report/export/page/tables.js")
                          EMBED("summary/report/export/page/charts.js")
                          EMBED("summary/report/export/page/flame.js")
                          EMBED("summary/report/export/page/sweep.js")
                          EMBED("summary/report/export/page/main.js")));
// clang-format on
extern const char page_html[] __attribute__((visibility("hidden")));
extern const char page_style[] __attribute__((visibility("hidden")));
extern const char page_script[] __attribute__((visibility("hidden")));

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
