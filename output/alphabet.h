// Escapes the program's bytes by table, for text and JSON alike.
#pragma once

#include "base/common.h"

// How a format writes each byte. Set `spell` and zero the rest.
struct alphabet {
    // Writes at most 6 characters, and returns their end. Printable ASCII, other than " \ < and >,
    // must stand for itself. It is asked once about each case, on first use.
    char *(*spell)(char *at, uint8_t byte, bool octal_digit_follows);
    struct letters *letters;
};

enum { ALPHABET_SLACK = 48 };

// Returns the end, past which it needs ALPHABET_SLACK bytes of room.
char *alphabet_put(struct alphabet *alphabet, char *at, const uint8_t *bytes, size_t length);
