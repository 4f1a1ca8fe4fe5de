#include "output/text_scalars.h"

#include "output/flag_cache.h"
#include "output/text_quote.h"

#include <sys/sysmacros.h>
#include <time.h>

char *text_put_padded(char *at, enum radix radix, uint64_t number, unsigned digits) {
    if (radix == RADIX_OCTAL) {
        *at = '0';
        return put_binary_digits(at + 1, number, 3, 2);
    }
    if (radix == RADIX_HEX) {
        // As printf's "%#08x" does, zero fills the place of the prefix with digits.
        if (!number)
            return put_binary_digits(at, 0, 4, digits ? digits + 2 : 0);
        return put_binary_digits(mempcpy(at, "0x", 2), number, 4, digits);
    }
    if (radix == RADIX_SIGNED && (int64_t)number < 0) {
        *at++ = '-';
        number = -number;
    }
    return digits ? put_padded_decimal(at, number, digits) : put_decimal(at, number);
}

void text_append_aligned(struct buffer *out, uint64_t number, size_t width) {
    char digits[DIGITS_ROOM];
    size_t length = (size_t)(put_decimal(digits, number) - digits);
    for (; width > length; width--)
        buffer_append_char(out, ' ');
    buffer_append(out, digits, length);
}

static void append_comment(struct buffer *out, const char *text) {
    buffer_append_text(out, " /* ");
    buffer_append_text(out, text);
    buffer_append_text(out, " */");
}

void text_append_constant(struct buffer *out, const struct value *value,
                          enum constant_style style) {
    if (style == CONSTANTS_NAMED && value->kind == VALUE_CONSTANT) {
        buffer_append(out, value->text, value->length);
        return;
    }
    text_append_number(out, value->radix, value->number);
    if (style != CONSTANTS_RAW && value->text)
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

static void spell_flags(struct buffer *out, const struct value *value, uint8_t style) {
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

void text_append_flags(struct buffer *out, const struct value *value, enum constant_style style) {
    static struct flag_cache cache;
    flag_cache_append(&cache, spell_flags, out, value, (uint8_t)style);
}

void text_append_date(struct buffer *out, const struct value *value) {
    enum { ROOM = 64 };
    time_t seconds = (time_t)value->number;
    struct tm parts;
    if (!localtime_r(&seconds, &parts))
        return;
    size_t length = strftime(buffer_reserve(out, ROOM), ROOM, "%FT%T", &parts);
    out->length += length;
    if (value->length) {
        buffer_append_char(out, '.');
        buffer_commit(out, text_put_padded(buffer_reserve(out, ROOM), RADIX_UNSIGNED, value->length,
                                           value->digits));
    }
    length = strftime(buffer_reserve(out, ROOM), ROOM, "%z", &parts);
    out->length += length;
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

// The tracer has escaped it, but a saved trace may hold anything.
static void append_endpoint(struct buffer *out, const char *endpoint) {
    for (; *endpoint; endpoint++)
        buffer_append_char(out, (char)(*endpoint >= ' ' && *endpoint <= '~' ? *endpoint : '?'));
}

void text_append_file(struct buffer *out, const struct file *file, const struct text_style *style) {
    unsigned shown = style->descriptors & (detail_of(file) | SHOW_PATH);
    if (!shown)
        return;
    buffer_append_char(out, '<');
    if (shown & SHOW_ENDPOINTS)
        append_endpoint(out, file->endpoint);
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

void text_append_identity(struct buffer *out, const struct value *value,
                          const struct identities *identities, const struct text_style *style) {
    int64_t pid = (pid_t)value->number;
    const struct identity *identity = identity_of(identities, (pid_t)(pid < 0 ? -pid : pid));
    if (!identity)
        return;
    if ((style->identities & IDENTIFY_NAMES) && value->kind == VALUE_PID && pid > 0 &&
        identity->name[0])
        text_append_task_name(out, identity->name);
    if ((style->identities & IDENTIFY_OUTER_PIDS) && identity->outer)
        buffer_printf(out, " /* %d in strace's PID NS */", identity->outer);
}
