#include "output/text_values.h"

#include "output/text_quote.h"
#include "syscalls/call.h"

#include <fcntl.h>

#define MARK(text, naming) {text, sizeof(text) - 1, naming}
#define NOTATION(opener, separator, closer, naming)                                                \
    {MARK(opener, naming), MARK(separator, naming), MARK(closer, naming), MARK("", naming)}

static const struct notation {
    struct text_mark opener, separator, closer, nothing;
} notations[VALUE_END + 1] = {
    [VALUE_STRUCT] = NOTATION("{", ", ", "}", NAME_ALWAYS),
    [VALUE_ARRAY] = NOTATION("[", ", ", "]", NAME_NEVER),
    [VALUE_POINTEE] = NOTATION("[", ", ", "]", NAME_NEVER),
    [VALUE_SET] = NOTATION("[", " ", "]", NAME_NEVER),
    [VALUE_INVERTED_SET] = NOTATION("~[", " ", "]", NAME_NEVER),
    [VALUE_UNION] = NOTATION("", "|", "", NAME_NEVER),
    [VALUE_COMMENT] = NOTATION(" /* ", "", " */", NAME_NEVER),
    [VALUE_NOTE] = NOTATION(" (", ", ", ")", NAME_ALWAYS),
    [VALUE_END] = NOTATION("", ", ", "", NAME_IF_LABELLED),
};

static inline char *put_mark(char *at, const struct text_mark *mark) {
    uint8_t length = mark->length;
    memcpy(at, mark, sizeof *mark);
    return at + length;
}

// The room that a value's writer finds. One whose text can be longer reserves its own.
enum { VALUE_ROOM = 2 * sizeof(struct text_mark) + TEXT_NUMBER_ROOM };

static inline char *end_of_text(const struct text_writer *writer) {
    return writer->out->data + writer->out->length;
}

static inline enum constant_style style_of(const struct text_writer *writer,
                                           const struct value *value) {
    return value->options & (VALUE_ALWAYS_NAMED | VALUE_ONLY_NAMED) ? CONSTANTS_NAMED
                                                                    : writer->group->constants;
}

// Writes what goes before a value, and returns its place.
static inline char *introduce(const struct text_writer *writer) {
    struct text_group *group = writer->group;
    char *at = put_mark(end_of_text(writer), &group->next);
    group->next = group->separator;
    return at;
}

static inline void append_introduction(const struct text_writer *writer) {
    buffer_commit(writer->out, introduce(writer));
}

static inline void write_number(struct text_writer *writer, const struct value *value) {
    struct buffer *out = writer->out;
    char *at = introduce(writer);
    buffer_commit(out, text_put_number(at, value->radix, value->number, value->digits));
}

static void write_address(struct text_writer *writer, const struct value *value) {
    char *at = introduce(writer);
    buffer_commit(writer->out, value->number ? text_put_padded(at, RADIX_HEX, value->number, 0)
                                             : mempcpy(at, "NULL", 4));
}

static void write_constant(struct text_writer *writer, const struct value *value) {
    append_introduction(writer);
    text_append_constant(writer->out, value, style_of(writer, value));
}

static void write_flags(struct text_writer *writer, const struct value *value) {
    append_introduction(writer);
    text_append_flags(writer->out, value, style_of(writer, value));
}

static void write_string(struct text_writer *writer, const struct value *value) {
    struct buffer *out = writer->out;
    buffer_reserve(out, VALUE_ROOM + text_escaped_room(value->length));
    char *at = introduce(writer);
    *at++ = '"';
    at = text_put_escaped(at, value->text, value->length,
                          value->options & VALUE_IS_BINARY ? HEX_ALL_STRINGS : writer->style->hex,
                          false);
    memcpy(at, "\"...", sizeof "\"...");
    buffer_commit(out, at + (value->options & VALUE_IS_TRUNCATED ? 4 : 1));
}

static NEVER_INLINE void write_any_descriptor(struct text_writer *writer,
                                              const struct value *value) {
    static const struct value cwd = {.kind = VALUE_CONSTANT,
                                     .radix = RADIX_SIGNED,
                                     .number = (uint64_t)AT_FDCWD,
                                     .text = "AT_FDCWD",
                                     .length = sizeof "AT_FDCWD" - 1};
    int fd = (int)value->number;
    bool is_cwd = fd == AT_FDCWD && (value->options & VALUE_IS_DIRECTORY);
    if (is_cwd)
        write_constant(writer, &cwd);
    else
        write_number(writer, value);
    if (!writer->style->descriptors || !writer->call || (fd < 0 && !is_cwd))
        return;
    const struct file *file = call_file(writer->call, writer->phase, fd);
    if (!file && !(value->options & VALUE_IS_CREATED))
        file = call_file(writer->call, PHASE_ENTRY, fd);
    if (file)
        text_append_file(writer->out, file, writer->style);
}

static void write_descriptor(struct text_writer *writer, const struct value *value) {
    if (writer->style->descriptors || (int)value->number < 0)
        write_any_descriptor(writer, value);
    else
        write_number(writer, value);
}

static void write_pid(struct text_writer *writer, const struct value *value) {
    write_number(writer, value);
    if (UNLIKELY(writer->identities))
        text_append_identity(writer->out, value, writer->identities, writer->style);
}

static void write_date(struct text_writer *writer, const struct value *value) {
    append_introduction(writer);
    text_append_date(writer->out, value);
}

static void write_more(struct text_writer *writer, const struct value *) {
    buffer_commit(writer->out, mempcpy(introduce(writer), "...", 3));
}

static void write_changed(struct text_writer *writer, const struct value *) {
    writer->group->next = (struct text_mark)MARK(" => ", NAME_NEVER);
}

static void write_syntax(struct text_writer *writer, const struct value *value) {
    append_introduction(writer);
    if (!(value->options & VALUE_WHEN_ALONE) || writer->group->spelling == CONSTANTS_NAMED)
        buffer_append_text(writer->out, value->text);
}

static inline void push_group(struct text_writer *writer, enum value_kind kind,
                              enum constant_style constants, enum constant_style spelling) {
    *++writer->group = (struct text_group){
        notations[kind].nothing, notations[kind].separator, kind, constants, spelling,
        writer->out->length};
}

static enum constant_style style_within(const struct text_writer *writer, const struct value *group,
                                        enum constant_style usual) {
    return group->options & VALUE_KEEPS_STYLE ? writer->group->constants : usual;
}

// A comment or a note attaches to the value before it.
static inline void open_remark(struct text_writer *writer, const struct value *value) {
    push_group(writer, value->kind, style_within(writer, value, style_of(writer, value)),
               CONSTANTS_NAMED);
    buffer_commit(writer->out, put_mark(end_of_text(writer), &notations[value->kind].opener));
}

// Descriptors in a note have been shown with their files among the arguments.
static void open_note(struct text_writer *writer, const struct value *value) {
    writer->call = nullptr;
    open_remark(writer, value);
}

static void open_group(struct text_writer *writer, const struct value *value) {
    append_introduction(writer);
    open_remark(writer, value);
}

static void open_symbolic(struct text_writer *writer, const struct value *value) {
    enum constant_style style = style_of(writer, value);
    if (style == CONSTANTS_NAMED)
        append_introduction(writer);
    else
        writer->emitter.emit(&writer->emitter, value->raw);
    push_group(writer, VALUE_SYMBOLIC, style_within(writer, value, CONSTANTS_NAMED), style);
    if (style == CONSTANTS_VERBOSE)
        buffer_commit(writer->out, put_mark(buffer_reserve(writer->out, VALUE_ROOM),
                                            &notations[VALUE_COMMENT].opener));
}

static void close_group(struct text_writer *writer, const struct value *) {
    const struct text_group *group = writer->group--;
    enum value_kind kind = group->spelling == CONSTANTS_VERBOSE ? VALUE_COMMENT : group->kind;
    if (group->spelling == CONSTANTS_RAW || (group->kind == VALUE_NOTE && !group->next.length))
        writer->out->length = group->start;
    else
        buffer_commit(writer->out, put_mark(end_of_text(writer), &notations[kind].closer));
}

static void (*const writers[])(struct text_writer *writer, const struct value *value) = {
    [VALUE_NUMBER] = write_number,
    [VALUE_ADDRESS] = write_address,
    [VALUE_CONSTANT] = write_constant,
    [VALUE_UNKNOWN] = write_constant,
    [VALUE_FLAGS] = write_flags,
    [VALUE_STRING] = write_string,
    [VALUE_DESCRIPTOR] = write_descriptor,
    [VALUE_PID] = write_pid,
    [VALUE_GROUP_ID] = write_pid,
    [VALUE_DATE] = write_date,
    [VALUE_MORE] = write_more,
    [VALUE_CHANGED] = write_changed,
    [VALUE_SYNTAX] = write_syntax,
    [VALUE_STRUCT... VALUE_PHRASE] = open_group,
    [VALUE_SYMBOLIC] = open_symbolic,
    [VALUE_COMMENT] = open_remark,
    [VALUE_NOTE] = open_note,
    [VALUE_END] = close_group,
};

static bool takes_name(const struct text_writer *writer, const struct value *value) {
    if (value->kind >= VALUE_COMMENT || value->kind == VALUE_CHANGED)
        return false;
    return !(value->options & VALUE_SELF_NAMING) || style_of(writer, value) != CONSTANTS_NAMED;
}

// The name takes the separator, and leaves the value none.
static NEVER_INLINE void write_named(struct text_writer *writer, const struct value *value) {
    if (LIKELY(takes_name(writer, value))) {
        struct text_group *group = writer->group;
        size_t length = strlen(value->name);
        char *at = buffer_reserve(writer->out, sizeof group->next + length + 1 + VALUE_ROOM);
        at = mempcpy(put_mark(at, &group->next), value->name, length);
        *at++ = group->kind == VALUE_NOTE ? ' ' : '=';
        buffer_commit(writer->out, at);
        group->next = notations[group->kind].nothing; // whole, for it is about to be read whole
    }
    writers[value->kind](writer, value);
}

static bool is_left_out(const struct text_group *group, const struct value *value) {
    if (group->constants == CONSTANTS_RAW)
        return value->options & VALUE_ONLY_NAMED;
    return (value->options & VALUE_ONLY_RAW) && value->kind >= VALUE_STRUCT;
}

static inline void write_shown(struct text_writer *writer, const struct value *value,
                               bool labelled) {
    if (writer->group->next.naming + labelled >= NAME_ALWAYS && value->name)
        write_named(writer, value);
    else
        writers[value->kind](writer, value);
}

static NEVER_INLINE void write_any_value(struct text_writer *writer, const struct value *value) {
    buffer_reserve(writer->out, VALUE_ROOM);
    if (!is_left_out(writer->group, value))
        write_shown(writer, value, value->options & VALUE_IS_LABELLED);
    else if (value->kind >= VALUE_STRUCT)
        push_group(writer, value->kind, CONSTANTS_RAW, CONSTANTS_RAW);
}

// With the rare cases apart, the usual values are written without a stack frame.
static void write_value(struct emitter *emitter, const struct value *value) {
    struct text_writer *writer = CONTAINER_OF(emitter, struct text_writer, emitter);
    if (UNLIKELY(value->options & (VALUE_ONLY_NAMED | VALUE_ONLY_RAW | VALUE_IS_LABELLED) ||
                 writer->out->capacity - writer->out->length <= VALUE_ROOM))
        write_any_value(writer, value);
    else
        write_shown(writer, value, false);
}

void text_writer_start(struct text_writer *writer, struct buffer *out,
                       const struct text_style *style, const struct call *call, enum phase phase) {
    writer->emitter.emit = write_value;
    writer->out = out;
    writer->style = style;
    writer->call = call;
    writer->identities = call ? call->identities : nullptr;
    writer->phase = phase;
    writer->group = writer->groups;
    const struct notation *notation = &notations[style->argument_names ? VALUE_STRUCT : VALUE_END];
    *writer->group = (struct text_group){notation->nothing, notation->separator, VALUE_END,
                                         style->constants,  CONSTANTS_NAMED,     0};
}
