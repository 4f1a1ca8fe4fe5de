#include "sweep/baseline.h"

#include "base/alloc.h"
#include "base/parse.h"
#include "base/whole_file.h"
#include "syscalls/names.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

enum { VERSION = 1, MAX_MIB = 16 };
static const char MAGIC[] = "trapline-baseline";
static const char BLANKS[] = " \t";

// "%20" stands for a space, and so on, so that each field is one word of plain ASCII.
static char *encode(const char *text) {
    struct buffer word = {};
    for (const char *at = text; *at; at++) {
        bool is_plain = *at > ' ' && *at <= '~' && *at != '%' && *at != '#';
        buffer_printf(&word, is_plain ? "%c" : "%%%02X", (unsigned char)*at);
    }
    return buffer_text(&word);
}

// Gives a field as we would have written it.
static char *respell(const char *word) {
    AUTO_BUFFER struct buffer text = {};
    for (; *word; word++) {
        bool escaped =
            *word == '%' && isxdigit((unsigned char)word[1]) && isxdigit((unsigned char)word[2]);
        buffer_append_char(
            &text, escaped ? (char)strtol((char[]){word[1], word[2], '\0'}, nullptr, 16) : *word);
        word += escaped ? 2 : 0;
    }
    return encode(buffer_text(&text));
}

static struct baseline_entry entry_for(const struct trial *trial) {
    const struct frame *caller = site_caller(trial->site);
    const char *name = !caller            ? "-"
                       : caller->function ? caller->function
                       : caller->object   ? basename(caller->object)
                                          : "-";
    return (struct baseline_entry){trial->result.verdict, xstrdup(trial->site->syscall->name),
                                   xstrdup(trial_fault_name(trial)),
                                   encode(trial->at.path ? trial->at.path : "-"), encode(name)};
}

static void entry_free(struct baseline_entry *entry) {
    free(entry->syscall);
    free(entry->fault);
    free(entry->file);
    free(entry->caller);
}

static bool parse_header(char *const *fields, size_t count, struct error *error) {
    uint64_t version;
    if (count != 2 || strcasecmp(fields[0], MAGIC) != 0)
        return fail(error, "expected '%s %d'; --sweep-write-baseline writes such a file", MAGIC,
                    VERSION);
    return parse_number(fields[1], 1, UINT32_MAX, &version, error) &&
           (version == VERSION || fail(error, "version %s needs a newer trapline", fields[1]));
}

static bool is_syscall(const char *name) {
    for (enum syscall_id id = 0; id < SYSCALL_UNKNOWN; id++)
        if (strcasecmp(name, syscall_by_id(id)->name) == 0)
            return true;
    return false;
}

static bool parse_entry(struct baseline *baseline, char *const *fields, size_t count,
                        struct error *error) {
    if (count != 5)
        return fail(error, "expected VERDICT SYSCALL FAULT FILE CALLER, with %%20 for a space");
    unsigned verdict_bit;
    int number = 0;
    if (!parse_keyword(fields[0], verdict_keywords, &verdict_bit, error))
        return false;
    if (!is_syscall(fields[1]))
        return fail(error, "unknown syscall '%s'", fields[1]);
    if (strcasecmp(fields[2], "short") != 0 && !errno_parse(fields[2], &number, error))
        return false;
    const char *fault = number && errno_name(number) ? errno_name(number) : fields[2];
    APPEND(baseline->entries, baseline->count,
           (struct baseline_entry){__builtin_ctz(verdict_bit), xstrdup(fields[1]), xstrdup(fault),
                                   respell(fields[3]), respell(fields[4])});
    return true;
}

// Files may be joined with cat, so a header can come again.
static bool parse_line(struct baseline *baseline, char *line, bool *has_header,
                       struct error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    char *fields[6];
    size_t count = 0;
    for (char *word;
         count < COUNT_OF(fields) && (word = strtok_r(line, BLANKS, &line)) && *word != '#';)
        fields[count++] = word;
    if (!count)
        return true;
    if (*has_header && strcasecmp(fields[0], MAGIC) != 0)
        return parse_entry(baseline, fields, count, error);
    *has_header = true;
    return parse_header(fields, count, error);
}

static bool read_text(const char *path, struct buffer *text, struct error *error) {
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || !read_whole_file(file, text, (size_t)MAX_MIB << 20))
        return errno == EFBIG ? fail(error, "'%s' is over the limit of %d MiB", path, MAX_MIB)
                              : fail(error, "cannot read '%s': %s", path, strerror(errno));
    return strlen(buffer_text(text)) == text->length ||
           fail(error, "'%s' is not UTF-8 text; save it as that", path);
}

bool baseline_read(struct baseline *baseline, const char *path, struct error *error) {
    AUTO_BUFFER struct buffer text = {};
    if (!read_text(path, &text, error))
        return false;
    bool has_header = false;
    char *rest = buffer_text(&text);
    for (size_t number = 1; *rest; number++) {
        size_t length = strcspn(rest, "\r\n");
        AUTO_FREE char *line = xstrndup(rest, length);
        rest += length;
        rest += *rest == '\r';
        rest += *rest == '\n';
        struct error cause;
        if (!parse_line(baseline, line, &has_header, &cause))
            return fail(error, "%s:%zu: %s", path, number, cause.message);
    }
    return true;
}

static bool accepts(const struct baseline_entry *entry, const struct baseline_entry *finding) {
    return entry->verdict == finding->verdict && !strcasecmp(entry->syscall, finding->syscall) &&
           !strcasecmp(entry->fault, finding->fault) && !strcmp(entry->file, finding->file) &&
           !strcmp(entry->caller, finding->caller);
}

size_t baseline_apply(const struct baseline *baseline, struct sweep *sweep) {
    AUTO_FREE bool *used = xcalloc(baseline->count, sizeof *used);
    for (size_t i = 0; i < sweep->plan.count; i++) {
        struct trial *trial = &sweep->plan.trials[i];
        struct baseline_entry finding = entry_for(trial);
        for (size_t entry = 0; entry < baseline->count; entry++)
            if (accepts(&baseline->entries[entry], &finding))
                trial->accepted = used[entry] = true;
        entry_free(&finding);
    }
    size_t unused = 0;
    for (size_t entry = 0; entry < baseline->count; entry++)
        unused += !used[entry];
    return unused;
}

static int compare_lines(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void baseline_render(struct buffer *out, const struct sweep *sweep) {
    AUTO_FREE char **lines = xcalloc(sweep->plan.count, sizeof(char *));
    size_t count = 0;
    for (size_t i = 0; i < sweep->plan.count; i++) {
        if (!sweep_objects_to(sweep, &sweep->plan.trials[i]))
            continue;
        struct baseline_entry entry = entry_for(&sweep->plan.trials[i]);
        lines[count++] = xasprintf("%s %s %s %s %s\n", verdict_name(entry.verdict), entry.syscall,
                                   entry.fault, entry.file, entry.caller);
        entry_free(&entry);
    }
    qsort((void *)lines, count, sizeof(char *), compare_lines);
    buffer_printf(out, "%s %d\n# verdict syscall fault file caller\n", MAGIC, VERSION);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || strcmp(lines[i], lines[i + 1]) != 0)
            buffer_append_text(out, lines[i]);
        free(lines[i]);
    }
}
