#include "output/text_values.h"

#include "output/text_quote.h"
#include "syscalls/call.h"

#include <fcntl.h>
#include <sys/sysmacros.h>
#include <time.h>

enum { LONGEST_NUMBER = 24 };

static inline void append_digits(struct buffer *out, uint64_t number, unsigned base,
                                 unsigned least) {
    char digits[2 * LONGEST_NUMBER];
    char *end = digits + LONGEST_NUMBER;
    char *at = end;
    do
        *--at = "0123456789abcdef"[number % base];
    while ((number /= base) || at > end - least);
    // A copy of fixed size needs no call.
    memcpy(buffer_reserve(out, LONGEST_NUMBER), at, LONGEST_NUMBER);
    out->length += (size_t)(end - at);
}

static inline void append_decimal(struct buffer *out, uint64_t number) {
    if (number < 10)
        buffer_append_char(out, (char)('0' + number));
    else
        append_digits(out, number, 10, 0);
}

static void append_padded(struct buffer *out, enum radix radix, uint64_t number, unsigned digits) {
    if (radix == RADIX_OCTAL) {
        buffer_append_char(out, '0');
        append_digits(out, number, 8, 2);
    } else if (radix == RADIX_HEX) {
        // As printf's "%#08x" does, zero fills the place of the prefix with digits.
        if (number)
            buffer_append_text(out, "0x");
        append_digits(out, number, 16, number || !digits ? digits : digits + 2);
    } else {
        if (radix == RADIX_SIGNED && (int64_t)number < 0) {
            buffer_append_char(out, '-');
            number = -number;
        }
        append_digits(out, number, 10, digits);
    }
}

void text_append_number(struct buffer *out, enum radix radix, uint64_t number) {
    append_padded(out, radix, number, 0);
}

static void append_comment(struct buffer *out, const char *text) {
    buffer_append_text(out, " /* ");
    buffer_append_text(out, text);
    buffer_append_text(out, " */");
}

static void append_constant(struct buffer *out, const struct value *value,
                            enum constant_style style) {
    if (style != CONSTANTS_NAMED)
        text_append_number(out, value->radix, value->number);
    if (style == CONSTANTS_NAMED)
        buffer_append(out, value->text, value->length);
    else if (style == CONSTANTS_VERBOSE)
        append_comment(out, value->text);
}

static void append_flag_names(struct buffer *out, const struct value *value,
                              const struct flag_split *split) {
    const struct constants *flags = value->flags;
    if (split->unknown_field) {
        text_append_number(out, RADIX_HEX, value->number & flags->field_mask);
        append_comment(out, flags->field->unknown);
        buffer_append_char(out, '|');
    }
    for (size_t i = 0; i < split->count; i++) {
        buffer_append(out, split->names[i]->name, split->names[i]->name_length);
        buffer_append_char(out, '|');
    }
    // The rest of a file mode is its permissions, which are shown even if there are none.
    if (split->rest || value->radix == RADIX_OCTAL) {
        text_append_number(out, value->radix, split->rest);
        buffer_append_char(out, '|');
    }
    uint64_t shifted = value->number & flags->shifted_mask;
    if (shifted) {
        text_append_number(out, RADIX_UNSIGNED, shifted >> __builtin_ctzll(flags->shifted_mask));
        buffer_append_text(out, "<<");
        buffer_append_text(out, flags->shift_name);
        buffer_append_char(out, '|');
    }
    out->length--;
}

static void append_flags(struct buffer *out, const struct value *value, enum constant_style style) {
    struct flag_split split;
    flags_split(value->flags, value->number, &split);
    bool named = split.count || split.rest != value->number || value->radix == RADIX_OCTAL;
    if (style != CONSTANTS_NAMED || !named)
        text_append_number(out, value->radix, value->number);
    if (style == CONSTANTS_RAW)
        return;
    if (!named) {
        if (value->number && value->flags->unknown)
            append_comment(out, value->flags->unknown);
        return;
    }
    if (style == CONSTANTS_VERBOSE)
        buffer_append_text(out, " /* ");
    append_flag_names(out, value, &split);
    if (style == CONSTANTS_VERBOSE)
        buffer_append_text(out, " */");
}

static void append_string(struct buffer *out, const struct value *value, enum hex_style hex) {
    buffer_append_char(out, '"');
    text_append_escaped(out, value->text, value->length,
                        value->options & VALUE_IS_BINARY ? HEX_ALL_STRINGS : hex, false);
    buffer_append_char(out, '"');
    if (value->options & VALUE_IS_TRUNCATED)
        buffer_append_text(out, "...");
}

static enum descriptor_detail detail_of(const struct file *file) {
    if (file->kind == FILE_CHARACTER_DEVICE || file->kind == FILE_BLOCK_DEVICE)
        return SHOW_DEVICE;
    if (!file->endpoint)
        return SHOW_PATH;
    if (file->kind == FILE_SOCKET)
        return SHOW_SOCKET;
    if (strstr(file->path, "eventfd"))
        return SHOW_EVENTFD;
    return strstr(file->path, "signalfd") ? SHOW_SIGNALFD : SHOW_PIDFD;
}

static void append_file(struct buffer *out, const struct file *file,
                        const struct text_style *style) {
    unsigned shown = style->descriptors & (detail_of(file) | SHOW_PATH);
    if (!shown)
        return;
    buffer_append_char(out, '<');
    if (shown & SHOW_ENDPOINTS)
        buffer_append_text(out, file->endpoint);
    else
        text_append_escaped(out, file->path, strlen(file->path), style->hex, true);
    if (shown & SHOW_DEVICE) {
        buffer_append_text(out, file->kind == FILE_BLOCK_DEVICE ? "<block " : "<char ");
        text_append_number(out, RADIX_UNSIGNED, major(file->device));
        buffer_append_char(out, ':');
        text_append_number(out, RADIX_UNSIGNED, minor(file->device));
        buffer_append_char(out, '>');
    }
    buffer_append_char(out, '>');
    if (file->deleted)
        buffer_append_text(out, "(deleted)");
}

static void append_descriptor(const struct text_writer *writer, const struct value *value,
                              enum constant_style style) {
    static const struct value cwd = {.radix = RADIX_SIGNED,
                                     .number = (uint64_t)AT_FDCWD,
                                     .text = "AT_FDCWD",
                                     .length = sizeof "AT_FDCWD" - 1};
    int fd = (int)value->number;
    bool is_cwd = fd == AT_FDCWD && (value->options & VALUE_IS_DIRECTORY);
    if (is_cwd)
        append_constant(writer->out, &cwd, style);
    else
        text_append_number(writer->out, RADIX_SIGNED, value->number);
    if (!writer->style->descriptors || !writer->call || (fd < 0 && !is_cwd))
        return;
    const struct file *file = call_file(writer->call, writer->phase, fd);
    if (!file && !(value->options & VALUE_IS_CREATED))
        file = call_file(writer->call, PHASE_ENTRY, fd);
    if (file)
        append_file(writer->out, file, writer->style);
}

static void append_pid(const struct text_writer *writer, const struct value *value) {
    struct buffer *out = writer->out;
    int64_t pid = (pid_t)value->number;
    text_append_number(out, value->radix, value->number);
    const struct identity *identity =
        identity_of(writer->identities, (pid_t)(pid < 0 ? -pid : pid));
    if (!identity)
        return;
    unsigned shown = writer->style->identities;
    if ((shown & IDENTIFY_NAMES) && value->kind == VALUE_PID && pid > 0 && identity->name[0])
        text_append_task_name(out, identity->name);
    if ((shown & IDENTIFY_OUTER_PIDS) && identity->outer)
        buffer_printf(out, " /* %d in strace's PID NS */", identity->outer);
}

static void append_date(struct buffer *out, const struct value *value) {
    enum { ROOM = 64 };
    time_t seconds = (time_t)value->number;
    struct tm parts;
    if (!localtime_r(&seconds, &parts))
        return;
    size_t length = strftime(buffer_reserve(out, ROOM), ROOM, "%FT%T", &parts);
    out->length += length;
    if (value->length) {
        buffer_append_char(out, '.');
        append_padded(out, RADIX_UNSIGNED, value->length, value->digits);
    }
    length = strftime(buffer_reserve(out, ROOM), ROOM, "%z", &parts);
    out->length += length;
}

static void append_scalar(const struct text_writer *writer, const struct value *value,
                          enum constant_style style) {
    struct buffer *out = writer->out;
    switch (value->kind) {
    case VALUE_ADDRESS:
        if (value->number)
            text_append_number(out, RADIX_HEX, value->number);
        else
            buffer_append_text(out, "NULL");
        break;
    case VALUE_CONSTANT:
        append_constant(out, value, style);
        break;
    case VALUE_UNKNOWN:
        text_append_number(out, value->radix, value->number);
        if (style != CONSTANTS_RAW && value->text)
            append_comment(out, value->text);
        break;
    case VALUE_FLAGS:
        append_flags(out, value, style);
        break;
    case VALUE_STRING:
        append_string(out, value, writer->style->hex);
        break;
    case VALUE_DESCRIPTOR:
        append_descriptor(writer, value, style);
        break;
    case VALUE_PID:
    case VALUE_GROUP_ID:
        append_pid(writer, value);
        break;
    case VALUE_DATE:
        append_date(out, value);
        break;
    case VALUE_MORE:
        buffer_append_text(out, "...");
        break;
    case VALUE_SYNTAX:
        if (!(value->options & VALUE_WHEN_ALONE) || writer->group->spelling == CONSTANTS_NAMED)
            buffer_append_text(out, value->text);
        break;
    default:
        append_padded(out, value->radix, value->number, value->digits);
    }
}

struct mark {
    char text[7];
    uint8_t length;
};

#define MARK(text)                                                                                 \
    { text, sizeof(text) - 1 }

static const struct {
    struct mark opener, separator, closer;
    char after_name; // 0 where names are not shown
} notations[VALUE_END + 1] = {
    [VALUE_STRUCT] = {MARK("{"), MARK(", "), MARK("}"), '='},
    [VALUE_ARRAY] = {MARK("["), MARK(", "), MARK("]"), 0},
    [VALUE_POINTEE] = {MARK("["), MARK(", "), MARK("]"), 0},
    [VALUE_SET] = {MARK("["), MARK(" "), MARK("]"), 0},
    [VALUE_INVERTED_SET] = {MARK("~["), MARK(" "), MARK("]"), 0},
    [VALUE_UNION] = {MARK(""), MARK("|"), MARK(""), 0},
    [VALUE_COMMENT] = {MARK(" /* "), MARK(""), MARK(" */"), 0},
    [VALUE_NOTE] = {MARK(" ("), MARK(", "), MARK(")"), ' '},
    [VALUE_END] = {MARK(""), MARK(", "), MARK(""), '='},
};

static void append_mark(struct buffer *out, const struct mark *mark) {
    memcpy(buffer_reserve(out, sizeof *mark), mark, sizeof *mark);
    out->length += mark->length;
}

static void introduce(const struct text_writer *writer, const struct value *value,
                      enum constant_style style) {
    struct text_group *group = writer->group;
    bool started = group->started;
    group->started = true;
    if (UNLIKELY(group->changed)) {
        group->changed = false;
        buffer_append_text(writer->out, " => ");
        return;
    }
    if (started)
        append_mark(writer->out, &notations[group->kind].separator);
    if (group->kind == VALUE_END && !writer->style->argument_names &&
        !(value->options & VALUE_IS_LABELLED))
        return;
    if (value->name && notations[group->kind].after_name &&
        !((value->options & VALUE_SELF_NAMING) && style == CONSTANTS_NAMED)) {
        buffer_append_text(writer->out, value->name);
        buffer_append_char(writer->out, notations[group->kind].after_name);
    }
}

static void open_group(struct text_writer *writer, const struct value *value,
                       enum constant_style style) {
    bool symbolic = value->kind == VALUE_SYMBOLIC;
    if (symbolic && style != CONSTANTS_NAMED)
        append_scalar(writer, value->raw, style);
    *++writer->group = (struct text_group){.kind = value->kind,
                                           .constants = symbolic ? CONSTANTS_NAMED : style,
                                           .spelling = symbolic ? style : CONSTANTS_NAMED,
                                           .start = writer->out->length};
    bool commented = writer->group->spelling == CONSTANTS_VERBOSE;
    append_mark(writer->out, &notations[commented ? VALUE_COMMENT : value->kind].opener);
}

static void close_group(struct text_writer *writer) {
    const struct text_group *group = writer->group--;
    bool commented = group->spelling == CONSTANTS_VERBOSE;
    if (group->spelling == CONSTANTS_RAW || (group->kind == VALUE_NOTE && !group->started))
        writer->out->length = group->start;
    else
        append_mark(writer->out, &notations[commented ? VALUE_COMMENT : group->kind].closer);
}

__attribute__((noinline)) static void write_any(struct text_writer *writer,
                                                const struct value *value) {
    enum constant_style style = value->options & (VALUE_ALWAYS_NAMED | VALUE_ONLY_NAMED)
                                    ? CONSTANTS_NAMED
                                    : writer->group->constants;
    if (value->kind == VALUE_END) {
        close_group(writer);
    } else if (value->kind == VALUE_CHANGED) {
        writer->group->changed = true;
    } else if ((value->options & VALUE_ONLY_NAMED) && writer->group->constants == CONSTANTS_RAW) {
        if (value->kind >= VALUE_STRUCT)
            *++writer->group = (struct text_group){
                .kind = value->kind, .spelling = CONSTANTS_RAW, .start = writer->out->length};
    } else {
        if (value->kind != VALUE_COMMENT && value->kind != VALUE_NOTE)
            introduce(writer, value, style);
        if (value->kind >= VALUE_STRUCT)
            open_group(writer, value, style);
        else
            append_scalar(writer, value, style);
    }
}

// Most values are decimal arguments and results, which need none of write_any's choices.
static void write_value(struct emitter *emitter, const struct value *value) {
    struct text_writer *writer = CONTAINER_OF(emitter, struct text_writer, emitter);
    struct text_group *group = writer->group;
    bool number = value->kind == VALUE_NUMBER ||
                  (value->kind == VALUE_DESCRIPTOR && !writer->style->descriptors);
    if (!number || value->radix > RADIX_SIGNED || (int64_t)value->number < 0 || value->options ||
        value->digits || group->kind != VALUE_END || group->changed ||
        writer->style->argument_names) {
        write_any(writer, value);
        return;
    }
    if (group->started)
        buffer_append_text(writer->out, ", ");
    group->started = true;
    append_decimal(writer->out, value->number);
}

void text_writer_start(struct text_writer *writer, struct buffer *out,
                       const struct text_style *style, const struct call *call, enum phase phase) {
    writer->emitter.emit = write_value;
    writer->out = out;
    writer->style = style;
    writer->call = call;
    writer->identities = call ? call->identities : NULL;
    writer->phase = phase;
    writer->group = writer->groups;
    *writer->group = (struct text_group){.kind = VALUE_END, .constants = style->constants};
}
