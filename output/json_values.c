#include "output/json_values.h"

#include "output/flag_cache.h"

#define PHRASE_VALUE "value"

static bool is_list(enum value_kind kind) {
    return kind == VALUE_ARRAY || kind == VALUE_SET || kind == VALUE_INVERTED_SET;
}

static bool is_phrase(enum value_kind kind) {
    return kind == VALUE_PHRASE || kind == VALUE_SYMBOLIC || kind == VALUE_NOTE;
}

static void append_key(struct buffer *out, const struct json_group *group) {
    if (group->last_key)
        buffer_append_text(out, group->last_key);
    else
        text_append_number(out, RADIX_UNSIGNED, group->count - 1);
}

// The key of the group's last value, with something after it.
static void write_derived_key(struct json_values *values, const char *suffix) {
    struct json_writer *json = &values->json;
    json_raw(json, nullptr, "\"", 1);
    values->group->has_derived_key = true;
    append_key(json->out, values->group);
    buffer_append_text(json->out, suffix);
    buffer_append_text(json->out, "\":");
    json->after_value = false;
}

static ALWAYS_INLINE void introduce(struct json_values *values, const char *name) {
    struct json_group *group = values->group;
    if (UNLIKELY(group->changed)) {
        group->changed = false;
        if (!is_list(group->kind)) {
            write_derived_key(values, "_after");
            group->last_was_after = true;
            return;
        }
    }
    group->count++;
    group->last_was_after = false;
    if (group->in_pointee)
        name = group->pointee_name;
    if (!name && is_phrase(group->kind) && !group->has_value) {
        group->has_value = true;
        name = PHRASE_VALUE;
    }
    group->last_key = is_list(group->kind) ? nullptr : name;
    if (group->last_key)
        json_key(&values->json, name);
    else if (!is_list(group->kind))
        write_derived_key(values, "");
}

// Notes the place of the last value of `end[-1]`, as in "argv.2".
static void note_truncation(struct json_values *values, const struct json_group *end) {
    struct buffer *out = &values->truncated;
    if (end == values->groups)
        return;
    buffer_append_text(out, ",\"");
    for (const struct json_group *group = values->groups; group < end; group++) {
        append_key(out, group);
        buffer_append_char(out, group + 1 < end ? '.' : '"');
    }
}

static ALWAYS_INLINE void write_number(struct json_writer *json, const char *key,
                                       const struct value *value) {
    if (value->radix == RADIX_SIGNED)
        json_signed(json, key, (int64_t)value->number);
    else
        json_unsigned(json, key, value->number);
}

static void write_flag_names(struct json_writer *json, const struct value *value) {
    struct flag_split split;
    flags_split(value->flags, value->number, &split);
    for (size_t i = 0; i < split.count; i++)
        json_bytes(json, nullptr, split.names[i]->name, split.names[i]->name_length);
}

static void open_names(struct json_writer *json, const struct value *value) {
    json_open_object(json, nullptr);
    write_number(json, "value", value);
    json_open_array(json, "names");
}

static void close_list_in_object(struct json_writer *json) {
    json_close_array(json);
    json_close_object(json);
}

static void spell_flags(struct buffer *out, const struct value *value, uint8_t) {
    struct json_writer json = {.out = out};
    open_names(&json, value);
    write_flag_names(&json, value);
    close_list_in_object(&json);
}

static NEVER_INLINE void write_flags(struct json_writer *json, const struct value *value) {
    static struct flag_cache cache;
    json_commit(json, json_place(json, nullptr, 0));
    flag_cache_append(&cache, spell_flags, json->out, value, 0);
}

static inline void write_scalar(struct json_values *values, const struct value *value) {
    struct json_writer *json = &values->json;
    switch (value->kind) {
    case VALUE_ADDRESS:
        if (!value->number) {
            json_none(json, nullptr);
            break;
        }
        json_open_object(json, nullptr);
        json_address(json, "address", value->number);
        json_close_object(json);
        break;
    case VALUE_CONSTANT:
    case VALUE_UNKNOWN:
        json_open_object(json, nullptr);
        write_number(json, "value", value);
        if (value->kind == VALUE_CONSTANT)
            json_bytes(json, "name", value->text, value->length);
        else
            json_none(json, "name");
        json_close_object(json);
        break;
    case VALUE_FLAGS:
        write_flags(json, value);
        break;
    case VALUE_STRING:
        json_bytes(json, nullptr, value->text, value->length);
        if (value->options & VALUE_IS_TRUNCATED)
            note_truncation(values, values->group + 1);
        break;
    default:
        write_number(json, nullptr, value);
    }
}

static void open_group(struct json_values *values, const struct value *value) {
    struct json_writer *json = &values->json;
    json_commit(json, json_place(json, nullptr, 0));
    json->after_value = false;
    *++values->group = (struct json_group){.kind = value->kind, .start = json->out->length};
    if (value->kind == VALUE_UNION)
        open_names(json, value);
    else if (value->kind == VALUE_ARRAY || value->kind == VALUE_SET)
        json_open_array(json, nullptr);
    else
        json_open_object(json, nullptr);
    if (value->kind == VALUE_INVERTED_SET)
        json_open_array(json, "except");
    // Raw bytes say less than what spells them out, as with htons(80).
    if (value->kind == VALUE_SYMBOLIC && value->raw->kind != VALUE_STRING) {
        values->group->stands_for_number = true;
        introduce(values, nullptr);
        write_number(json, nullptr, value->raw);
    }
}

static void close_group(struct json_values *values) {
    const struct json_group *group = values->group--;
    struct json_writer *json = &values->json;
    struct buffer *out = json->out;
    if (group->kind == VALUE_UNION || group->kind == VALUE_INVERTED_SET) {
        close_list_in_object(json);
    } else if (is_list(group->kind)) {
        json_close_array(json);
    } else if (group->kind == VALUE_NOTE && !group->count) {
        out->length = group->start - strlen(",\"note\":");
        json->after_value = true;
    } else if (group->has_value && group->count == 1 && !group->has_derived_key) {
        // A phrase of one value is that value.
        size_t opener = strlen("{\"" PHRASE_VALUE "\":");
        out->length -= opener;
        memmove(out->data + group->start, out->data + group->start + opener,
                out->length - group->start);
    } else {
        json_close_object(json);
    }
}

static void start_spelling(struct json_values *values, enum spelling_purpose purpose) {
    static const struct text_style plain = {};
    values->purpose = purpose;
    values->spelling.length = 0;
    text_writer_start(&values->speller, &values->spelling, &plain, nullptr, PHASE_ENTRY);
    values->speller.emitter.emit(&values->speller.emitter, &(struct value){.kind = VALUE_PHRASE});
}

static void spell(struct json_values *values, const struct value *value) {
    struct text_writer *speller = &values->speller;
    speller->emitter.emit(&speller->emitter, value);
    if (speller->group > speller->groups)
        return;
    if (values->purpose == SPELL_COMMENT)
        write_derived_key(values, values->group->last_was_after ? "_after_comment" : "_comment");
    if (values->purpose != SPELL_UNSEEN)
        json_bytes(&values->json, nullptr, values->spelling.data, values->spelling.length);
    values->purpose = SPELL_NOTHING;
}

static void write_union_part(struct json_values *values, const struct value *value) {
    if (value->kind == VALUE_CONSTANT)
        json_bytes(&values->json, nullptr, value->text, value->length);
    else if (value->kind == VALUE_FLAGS)
        write_flag_names(&values->json, value);
    else if (value->kind >= VALUE_STRUCT)
        start_spelling(values, SPELL_NAME);
}

// A result, and the number that a symbolic value stands for, have been written already.
static bool is_redundant(const struct json_group *group, const struct value *value) {
    if (group->kind == VALUE_END)
        return value->kind != VALUE_CONSTANT && value->kind != VALUE_FLAGS &&
               value->kind < VALUE_STRUCT;
    return group->stands_for_number && !value->name;
}

static void write_member(struct json_values *values, const struct value *value) {
    struct json_group *group = values->group;
    if (value->kind == VALUE_POINTEE) {
        group->in_pointee = true;
        group->pointee_name = value->name;
    } else if (!is_redundant(group, value)) {
        const char *name = group->kind == VALUE_END ? "meaning" : value->name;
        introduce(values, value->kind == VALUE_NOTE ? "note" : name);
        if (value->kind < VALUE_STRUCT)
            write_scalar(values, value);
        else
            open_group(values, value);
    } else if (value->kind >= VALUE_STRUCT) {
        start_spelling(values, SPELL_UNSEEN);
    }
}

static void write_value(struct emitter *emitter, const struct value *value) {
    struct json_values *values = CONTAINER_OF(emitter, struct json_values, emitter);
    struct json_group *group = values->group;
    if (UNLIKELY(values->purpose)) {
        spell(values, value);
        return;
    }
    switch (value->kind) {
    case VALUE_SYNTAX:
        break;
    case VALUE_END:
        if (group->in_pointee)
            group->in_pointee = false;
        else
            close_group(values);
        break;
    case VALUE_CHANGED:
        group->changed = true;
        break;
    case VALUE_MORE:
        note_truncation(values, group);
        break;
    case VALUE_COMMENT:
        start_spelling(values, group->last_key ? SPELL_COMMENT : SPELL_UNSEEN);
        break;
    default:
        if (group->kind == VALUE_UNION)
            write_union_part(values, value);
        else
            write_member(values, value);
    }
}

void json_values_start(struct json_values *values, enum value_kind kind) {
    values->emitter.emit = write_value;
    values->group = values->groups;
    *values->group = (struct json_group){.kind = kind};
}

void json_values_list_truncated(struct json_values *values) {
    struct buffer *list = &values->truncated;
    if (!list->length)
        return;
    json_open_array(&values->json, "truncated");
    buffer_append(values->json.out, list->data + 1, list->length - 1);
    json_close_array(&values->json);
    list->length = 0;
}

void json_values_free(struct json_values *values) {
    buffer_free(&values->truncated);
    buffer_free(&values->spelling);
}
