// The addresses of amateur packet radio.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/network.h"

// A call sign is six characters and a station number, each shifted left by one bit.
enum { LETTERS = 6, SIGN_SIZE = 7, STATION_MASK = 0x1e, RELAYS_AT = 16, MOST_RELAYS = 8 };

enum legibility { ILLEGIBLE, IRREGULAR, REGULAR };

// `text` gets the characters, without the spaces that pad them.
static enum legibility read_sign(const uint8_t *sign, char text[LETTERS + 1]) {
    bool regular = !(sign[LETTERS] & ~STATION_MASK);
    size_t length = 0;
    for (size_t i = 0; i < LETTERS; i++) {
        char letter = text[i] = (char)(sign[i] >> 1);
        if (letter < ' ' || letter > '~' || letter == '*')
            return ILLEGIBLE;
        regular &= !(sign[i] & 1);
        if (letter == ' ')
            continue;
        regular &=
            length == i && ((letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9'));
        length = i + 1;
    }
    text[length] = '\0';
    return regular && length ? REGULAR : IRREGULAR;
}

static void decode_sign(struct decoder *decoder, struct bytes sign) {
    char text[LETTERS + 1];
    enum legibility legibility = read_sign((const uint8_t *)sign.data, text);
    if (legibility == REGULAR) {
        open_spelling(decoder, sign.data, sign.size, 0);
    } else {
        emit_mark(decoder, VALUE_STRUCT);
        label(decoder, "ax25_call");
        emit_string(decoder, sign.data, sign.size, VALUE_IS_BINARY);
        emit_mark(decoder, VALUE_END);
        if (legibility == ILLEGIBLE)
            return;
        emit_mark(decoder, VALUE_COMMENT);
    }
    emit_syntax(decoder, text);
    emit_syntax(decoder, "-");
    decode_member(decoder, "station", &type_uchar, (sign.data[LETTERS] & STATION_MASK) >> 1);
    emit_mark(decoder, VALUE_END);
}
static RECORD(call_sign, SIGN_SIZE, decode_sign);
static STRUCT(station, RELAYS_AT, MEMBER(sax25_call, call_sign, 2), MEMBER(sax25_ndigis, int, 12));

void decode_ax25_address(struct decoder *decoder, struct bytes address) {
    int relays = (int)load(address.data + 12, sizeof(int));
    struct bytes rest = bytes_from(address, RELAYS_AT);
    if (!relays && !rest.size) {
        decode_members(decoder, type_station.members, address.data);
        return;
    }
    label(decoder, "fsa_ax25");
    decode_object(decoder, &type_station, address.data);
    if (relays > 0) {
        label(decoder, "fsa_digipeater");
        decode_elements_in(
            decoder, &type_call_sign,
            (struct bytes){rest.data, (size_t)MIN(relays, MOST_RELAYS) * SIGN_SIZE, rest.address},
            MIN(rest.size / SIGN_SIZE, element_limit(decoder)));
    }
    if (rest.size % SIGN_SIZE || rest.size / SIGN_SIZE > MOST_RELAYS)
        emit_mark(decoder, VALUE_MORE);
}
