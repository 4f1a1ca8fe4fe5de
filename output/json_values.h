// Renders a stream of decoded values as JSON. docs/json.md gives the shapes.
#pragma once

#include "output/json_writer.h"
#include "output/text_values.h"

struct json_group {
    enum value_kind kind;
    bool has_value; // a phrase has its "value" member
    bool has_derived_key;
    bool stands_for_number;
    bool in_pointee;      // which has no brackets: what it holds takes `pointee_name`
    bool changed;         // the next value follows a VALUE_CHANGED
    bool last_was_after;  // the last value did
    uint32_t count;       // values so far
    const char *last_key; // of the last of them; null for an element
    const char *pointee_name;
    size_t start; // the length of the output before its opener
};

enum spelling_purpose { SPELL_NOTHING, SPELL_COMMENT, SPELL_NAME, SPELL_UNSEEN };

// Zero it once and set `json.out`. It can then serve any number of records.
struct json_values {
    struct emitter emitter;
    struct json_writer json;
    struct json_group *group;
    struct json_group groups[VALUE_MAX_DEPTH];
    struct buffer truncated; // the JSON elements of that list

    // Comments and the like are spelt as in the text trace.
    struct text_writer speller;
    struct buffer spelling;
    enum spelling_purpose purpose;
};

// What is emitted next becomes members of the object that is open. With VALUE_STRUCT they have
// their own names, with VALUE_END they explain a result, and with VALUE_ARRAY they have no keys.
void json_values_start(struct json_values *values, enum value_kind kind);
// Writes the "truncated" member, if anything was cut short since it was last written.
void json_values_list_truncated(struct json_values *values);
void json_values_free(struct json_values *values);
