#include "output/flag_cache.h"

void flag_cache_learn(struct buffer *out, const struct value *value, uint8_t style,
                      flag_speller *spell, struct flag_text pair[2]) {
    size_t start = out->length;
    spell(out, value, style);
    size_t length = out->length - start;
    if (length > sizeof pair->text)
        return;
    pair[1] = pair[0];
    pair[0] =
        (struct flag_text){value->flags, value->number, value->radix, style, (uint8_t)length, ""};
    memcpy(pair->text, out->data + start, length);
}
