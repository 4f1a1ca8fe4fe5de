// Listing directories.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

static ENUM(entry_type, 1, "DT_???", NAMED(DT_UNKNOWN, 0), NAMED(DT_FIFO, 1), NAMED(DT_CHR, 2),
            NAMED(DT_DIR, 4), NAMED(DT_BLK, 6), NAMED(DT_REG, 8), NAMED(DT_LNK, 10),
            NAMED(DT_SOCK, 12), NAMED(DT_WHT, 14));

struct entry_form {
    const struct field *members;
    size_t length_at;
    size_t name_at;
    bool type_is_last;
};

static const struct field modern_members[] = {MEMBER(d_ino, uint64, 0),
                                              MEMBER(d_off, uint64, 8),
                                              MEMBER(d_reclen, ushort, 16),
                                              MEMBER(d_type, entry_type, 18),
                                              {}};
static const struct field old_members[] = {MEMBER(d_ino, ulong, 0),
                                           MEMBER(d_off, ulong, 8, .offset32 = 4),
                                           MEMBER(d_reclen, ushort, 16, .offset32 = 8),
                                           {}};

static struct entry_form old_form(const struct decoder *decoder) {
    size_t length_at = 2 * word_size(decoder);
    return (struct entry_form){old_members, length_at, length_at + sizeof(uint16_t), true};
}

static void decode_entry(struct decoder *decoder, struct entry_form form, const char *entry,
                         size_t size) {
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, form.members, entry);
    label(decoder, "d_name");
    emit_padded_string(decoder, entry + form.name_at, size - form.name_at - form.type_is_last);
    if (form.type_is_last)
        decode_member(decoder, "d_type", &type_entry_type, load(entry + size - 1, 1));
    emit_mark(decoder, VALUE_END);
}

static void decode_entries(struct decoder *decoder, struct entry_form form, struct bytes entries) {
    bool listed = decoder->options.unabbreviated;
    if (listed)
        emit_mark(decoder, VALUE_ARRAY);
    size_t least = form.name_at + form.type_is_last + 1;
    size_t count = 0;
    for (size_t at = 0; at + least <= entries.size; count++) {
        size_t size = load(entries.data + at + form.length_at, sizeof(uint16_t));
        if (size < least)
            break;
        if (listed)
            decode_entry(decoder, form, entries.data + at, MIN(size, entries.size - at));
        at += size;
    }
    if (listed) {
        emit_mark(decoder, VALUE_END);
    } else {
        emit_address(decoder, entries.address);
        emit_count_comment(decoder, count, "entries");
    }
}

static void decode_modern_entries(struct decoder *decoder, struct bytes entries) {
    decode_entries(decoder, (struct entry_form){modern_members, 16, 19, false}, entries);
}
static BLOB(entries, 0, decode_modern_entries);

static void decode_old_entries(struct decoder *decoder, struct bytes entries) {
    decode_entries(decoder, old_form(decoder), entries);
}
static BLOB(old_entries, 0, decode_old_entries);

static void follow_one_entry(struct decoder *decoder, uint64_t address, uint64_t) {
    struct entry_form form = old_form(decoder);
    const char *entry = fetch(decoder, address, form.name_at);
    if (!entry) {
        emit_address(decoder, address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, form.members, entry);
    label(decoder, "d_name");
    decode_pointee(decoder, &type_long_string, address + form.name_at, 1);
    emit_mark(decoder, VALUE_END);
}
static POINTER(one_entry, follow_one_entry);

static bool count_is_unusual(const struct decoder *decoder) {
    return argument(decoder, 2) != 1;
}

#define LIST_ERRORS FAILS(EIO, ENOENT)

SYSCALL(getdents64, CLASS_DESC, LIST_ERRORS,
        ARGS(ARG(fd, fd), OUT(dirp, entries, BY_RESULT(2)), ARG(count, uint)));
SYSCALL(getdents, CLASS_DESC, LIST_ERRORS,
        ARGS(ARG(fd, fd), OUT(dirp, old_entries, BY_RESULT(2)), ARG(count, uint)));
SYSCALL(readdir, CLASS_DESC, LIST_ERRORS,
        ARGS(ARG(fd, fd), OUT(dirp, one_entry, .filled = returned_positive),
             ARG(count, uint, .when = count_is_unusual)));
