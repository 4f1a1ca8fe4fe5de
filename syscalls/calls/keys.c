// The kernel's keys and keyrings.
#include "syscalls/calls/layouts.h"

#define SPECIAL(name, number) NAMED(KEY_SPEC_##name, (uint64_t)-(number))
static TYPE(key, .size = 4, .value_kind = VALUE_CONSTANT, .radix = RADIX_SIGNED,
            .constants = TABLE(nullptr,
                               NAMES(SPECIAL(THREAD_KEYRING, 1), SPECIAL(PROCESS_KEYRING, 2),
                                     SPECIAL(SESSION_KEYRING, 3), SPECIAL(USER_KEYRING, 4),
                                     SPECIAL(USER_SESSION_KEYRING, 5), SPECIAL(GROUP_KEYRING, 6),
                                     SPECIAL(REQKEY_AUTH_KEY, 7), SPECIAL(REQUESTOR_KEYRING, 8))));
static TYPE(default_keyring, .size = 4, .value_kind = VALUE_CONSTANT, .radix = RADIX_SIGNED,
            .constants = TABLE("KEY_REQKEY_DEFL_???",
                               NAMES(NAMED(KEY_REQKEY_DEFL_NO_CHANGE, UINT64_MAX),
                                     NAMED(KEY_REQKEY_DEFL_DEFAULT, 0),
                                     NAMED(KEY_REQKEY_DEFL_THREAD_KEYRING, 1),
                                     NAMED(KEY_REQKEY_DEFL_PROCESS_KEYRING, 2),
                                     NAMED(KEY_REQKEY_DEFL_SESSION_KEYRING, 3),
                                     NAMED(KEY_REQKEY_DEFL_USER_KEYRING, 4),
                                     NAMED(KEY_REQKEY_DEFL_USER_SESSION_KEYRING, 5),
                                     NAMED(KEY_REQKEY_DEFL_GROUP_KEYRING, 6),
                                     NAMED(KEY_REQKEY_DEFL_REQUESTOR_KEYRING, 7))));
static FLAGS(rights, 4, "KEY_???", NAMED(KEY_POS_VIEW, 0x1000000), NAMED(KEY_POS_READ, 0x2000000),
             NAMED(KEY_POS_WRITE, 0x4000000), NAMED(KEY_POS_SEARCH, 0x8000000),
             NAMED(KEY_POS_LINK, 0x10000000), NAMED(KEY_POS_SETATTR, 0x20000000),
             NAMED(KEY_USR_VIEW, 0x10000), NAMED(KEY_USR_READ, 0x20000),
             NAMED(KEY_USR_WRITE, 0x40000), NAMED(KEY_USR_SEARCH, 0x80000),
             NAMED(KEY_USR_LINK, 0x100000), NAMED(KEY_USR_SETATTR, 0x200000),
             NAMED(KEY_GRP_VIEW, 0x100), NAMED(KEY_GRP_READ, 0x200), NAMED(KEY_GRP_WRITE, 0x400),
             NAMED(KEY_GRP_SEARCH, 0x800), NAMED(KEY_GRP_LINK, 0x1000),
             NAMED(KEY_GRP_SETATTR, 0x2000), NAMED(KEY_OTH_VIEW, 0x1), NAMED(KEY_OTH_READ, 0x2),
             NAMED(KEY_OTH_WRITE, 0x4), NAMED(KEY_OTH_SEARCH, 0x8), NAMED(KEY_OTH_LINK, 0x10),
             NAMED(KEY_OTH_SETATTR, 0x20));
static FLAGS(move_flags, 4, "KEYCTL_MOVE_???", NAMED(KEYCTL_MOVE_EXCL, 0x1));
static FLAGS(key_uses, 4, "KEYCTL_SUPPORTS_???", NAMED(KEYCTL_SUPPORTS_ENCRYPT, 0x1),
             NAMED(KEYCTL_SUPPORTS_DECRYPT, 0x2), NAMED(KEYCTL_SUPPORTS_SIGN, 0x4),
             NAMED(KEYCTL_SUPPORTS_VERIFY, 0x8));
static FLAGS(first_abilities, 1, "KEYCTL_CAPS0_???", NAMED(KEYCTL_CAPS0_CAPABILITIES, 0x1),
             NAMED(KEYCTL_CAPS0_PERSISTENT_KEYRINGS, 0x2), NAMED(KEYCTL_CAPS0_DIFFIE_HELLMAN, 0x4),
             NAMED(KEYCTL_CAPS0_PUBLIC_KEY, 0x8), NAMED(KEYCTL_CAPS0_BIG_KEY, 0x10),
             NAMED(KEYCTL_CAPS0_INVALIDATE, 0x20), NAMED(KEYCTL_CAPS0_RESTRICT_KEYRING, 0x40),
             NAMED(KEYCTL_CAPS0_MOVE, 0x80));
static FLAGS(more_abilities, 1, "KEYCTL_CAPS1_???", NAMED(KEYCTL_CAPS1_NS_KEYRING_NAME, 0x1),
             NAMED(KEYCTL_CAPS1_NS_KEY_TAG, 0x2), NAMED(KEYCTL_CAPS1_NOTIFICATIONS, 0x4));

static void decode_abilities(struct decoder *decoder, struct bytes bytes) {
    static const struct type *const types[] = {&type_first_abilities, &type_more_abilities,
                                               &type_xchar};
    emit_mark(decoder, VALUE_ARRAY);
    for (size_t i = 0; i < bytes.size; i++)
        decode_object(decoder, types[MIN(i, COUNT_OF(types) - 1)], bytes.data + i);
    emit_mark(decoder, VALUE_END);
}
static BLOB(abilities, 0, decode_abilities);

static void decode_other_info(struct decoder *decoder, struct bytes member) {
    uint64_t size = load(member.data + word_size(decoder), sizeof(uint32_t));
    uint64_t address = load_word(decoder, member.data, 0);
    if (size)
        decode_pointee(decoder, &type_buffer, address, size);
    else
        emit_address(decoder, address);
}
static RECORD(other_info, SIZES(12, 8), decode_other_info);
SPARES(derivation_spares, xint, 32);
SPARES(query_spares, xint, 40);
SPARES(operation_spares, xint, 28);

static STRUCT(exchange, 12, MEMBER(private, key, 0), MEMBER(prime, key, 4), MEMBER(base, key, 8));
static TYPE(derivation, .kind = TYPE_STRUCT, .size = SIZES(56, 44), .follows_pointers = true,
            MEMBERS(IN(hashname, string), MEMBER(otherinfo, other_info, 8, .offset32 = 4),
                    MEMBER(otherinfolen, uint, 16, .offset32 = 8),
                    MEMBER(__spare, derivation_spares, 20, .offset32 = 12)));
static STRUCT(key_facts, 56, MEMBER(supported_ops, key_uses, 0), MEMBER(key_size, uint, 4),
              MEMBER(max_data_size, ushort, 8), MEMBER(max_sig_size, ushort, 10),
              MEMBER(max_enc_size, ushort, 12), MEMBER(max_dec_size, ushort, 14),
              MEMBER(__spare, query_spares, 16));

enum { OPERATION_SIZE = 40 };
static STRUCT(transforming, OPERATION_SIZE, MEMBER(key_id, key, 0), MEMBER(in_len, uint, 4),
              MEMBER(out_len, uint, 8), MEMBER(__spare, operation_spares, 12));
static STRUCT(verifying, OPERATION_SIZE, MEMBER(key_id, key, 0), MEMBER(in_len, uint, 4),
              MEMBER(in2_len, uint, 8), MEMBER(__spare, operation_spares, 12));

// The second argument holds the lengths of the fourth and fifth.
static void follow_operand(struct decoder *decoder, uint64_t address, uint64_t) {
    const char *lengths = fetch_earlier(decoder, argument(decoder, 1), OPERATION_SIZE);
    size_t at = (decoder->arguments->index - 2U) * sizeof(uint32_t);
    if (lengths)
        decode_pointee(decoder, &type_buffer, address, load(lengths + at, sizeof(uint32_t)));
    else
        emit_address(decoder, address);
}
static POINTER(operand, follow_operand);

static void follow_description(struct decoder *decoder, uint64_t address, uint64_t size) {
    const char *last = size ? fetch(decoder, address + size - 1, 1) : nullptr;
    decode_pointee(decoder, &type_buffer, address, last && !*last ? size - 1 : size);
}
static POINTER(description, follow_description);

#define KEY ARG(key, key)
#define KEYRING ARG(keyring, key)
#define PAYLOAD(type) KEY, IN(payload, type, BY_ARG(3)), ARG(plen, ulong)
#define ROOM(type) OUT(buffer, type, BY_RESULT(3)), ARG(buflen, ulong)
#define OPERANDS(type, last) ARGS(IN(params, type), IN(info, string), IN(in, operand), last)

static const struct commands operations = {
    .unknown = "KEYCTL_???",
    RAW_ARGS(4),
    COMMANDS(
        COMMAND(KEYCTL_GET_KEYRING_ID, 0, ARGS(KEY, ARG(create, int))),
        COMMAND(KEYCTL_JOIN_SESSION_KEYRING, 1, ARGS(IN(name, string))),
        COMMAND(KEYCTL_UPDATE, 2, ARGS(PAYLOAD(buffer))), COMMAND(KEYCTL_REVOKE, 3, ARGS(KEY)),
        COMMAND(KEYCTL_CLEAR, 7, ARGS(KEY)), COMMAND(KEYCTL_ASSUME_AUTHORITY, 16, ARGS(KEY)),
        COMMAND(KEYCTL_INVALIDATE, 21, ARGS(KEY)),
        COMMAND(KEYCTL_CHOWN, 4, ARGS(KEY, ARG(uid, uid), ARG(gid, uid))),
        COMMAND(KEYCTL_SETPERM, 5, ARGS(KEY, ARG(perms, rights))),
        COMMAND(KEYCTL_DESCRIBE, 6, ARGS(KEY, ROOM(description))),
        COMMAND(KEYCTL_GET_SECURITY, 17, ARGS(KEY, ROOM(description))),
        COMMAND(KEYCTL_LINK, 8, ARGS(KEY, KEYRING)), COMMAND(KEYCTL_UNLINK, 9, ARGS(KEY, KEYRING)),
        COMMAND(KEYCTL_SEARCH, 10,
                ARGS(KEYRING, IN(type, string), IN(description, string), ARG(dest_keyring, key))),
        COMMAND(KEYCTL_READ, 11, ARGS(KEY, ROOM(buffer))),
        COMMAND(KEYCTL_INSTANTIATE, 12, ARGS(PAYLOAD(buffer), KEYRING)),
        COMMAND(KEYCTL_NEGATE, 13, ARGS(KEY, ARG(timeout, uint), KEYRING)),
        COMMAND(KEYCTL_SET_REQKEY_KEYRING, 14, ARGS(ARG(reqkey_defl, default_keyring))),
        COMMAND(KEYCTL_SET_TIMEOUT, 15, ARGS(KEY, ARG(timeout, uint))),
        COMMAND(KEYCTL_SESSION_TO_PARENT, 18),
        COMMAND(KEYCTL_REJECT, 19,
                ARGS(KEY, ARG(timeout, uint), ARG(error, error_number), KEYRING)),
        COMMAND(KEYCTL_INSTANTIATE_IOV, 20, ARGS(PAYLOAD(iovecs), KEYRING)),
        COMMAND(KEYCTL_GET_PERSISTENT, 22, ARGS(ARG(uid, uid), KEYRING)),
        COMMAND(KEYCTL_DH_COMPUTE, 23,
                ARGS(IN(dh_params, exchange), ROOM(buffer), IN(kdf_params, derivation))),
        COMMAND(KEYCTL_PKEY_QUERY, 24,
                ARGS(KEY, ARG(reserved, xlong), IN(params, string), OUT(info, key_facts))),
        COMMAND(KEYCTL_PKEY_ENCRYPT, 25, OPERANDS(transforming, OUT(out, operand))),
        COMMAND(KEYCTL_PKEY_DECRYPT, 26, OPERANDS(transforming, OUT(out, operand))),
        COMMAND(KEYCTL_PKEY_SIGN, 27, OPERANDS(transforming, OUT(out, operand))),
        COMMAND(KEYCTL_PKEY_VERIFY, 28, OPERANDS(verifying, IN(in2, operand))),
        COMMAND(KEYCTL_RESTRICT_KEYRING, 29,
                ARGS(KEYRING, IN(type, string), IN(restriction, string))),
        COMMAND(KEYCTL_MOVE, 30,
                ARGS(KEY, ARG(from_keyring, key), ARG(to_keyring, key), ARG(flags, move_flags))),
        COMMAND(KEYCTL_CAPABILITIES, 31,
                ARGS(OUT(buffer, abilities, BY_RESULT(2)), ARG(buflen, ulong))),
        COMMAND(KEYCTL_WATCH_KEY, 32, RAW_ARGS(4)))};

SYSCALL(add_key, 0, FAILS(EDQUOT, EACCES, ENOMEM),
        ARGS(IN(type, string), IN(description, string), IN(payload, buffer, BY_ARG(3)),
             ARG(plen, ulong), KEYRING));
SYSCALL(request_key, 0, FAILS(ENOKEY, EACCES, ENOMEM),
        ARGS(IN(type, string), IN(description, string), IN(callout_info, string),
             ARG(dest_keyring, key)));
SYSCALL(keyctl, 0, ARGS(ARG(operation, command)), SWITCH(operations));
