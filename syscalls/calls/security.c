// Landlock, and the attributes of security modules.
#include "syscalls/calls/layouts.h"

static FLAGS(file_rights, 8, "LANDLOCK_ACCESS_FS_???", NAMED(LANDLOCK_ACCESS_FS_EXECUTE, 0x1),
             NAMED(LANDLOCK_ACCESS_FS_WRITE_FILE, 0x2), NAMED(LANDLOCK_ACCESS_FS_READ_FILE, 0x4),
             NAMED(LANDLOCK_ACCESS_FS_READ_DIR, 0x8), NAMED(LANDLOCK_ACCESS_FS_REMOVE_DIR, 0x10),
             NAMED(LANDLOCK_ACCESS_FS_REMOVE_FILE, 0x20), NAMED(LANDLOCK_ACCESS_FS_MAKE_CHAR, 0x40),
             NAMED(LANDLOCK_ACCESS_FS_MAKE_DIR, 0x80), NAMED(LANDLOCK_ACCESS_FS_MAKE_REG, 0x100),
             NAMED(LANDLOCK_ACCESS_FS_MAKE_SOCK, 0x200), NAMED(LANDLOCK_ACCESS_FS_MAKE_FIFO, 0x400),
             NAMED(LANDLOCK_ACCESS_FS_MAKE_BLOCK, 0x800),
             NAMED(LANDLOCK_ACCESS_FS_MAKE_SYM, 0x1000), NAMED(LANDLOCK_ACCESS_FS_REFER, 0x2000),
             NAMED(LANDLOCK_ACCESS_FS_TRUNCATE, 0x4000),
             NAMED(LANDLOCK_ACCESS_FS_IOCTL_DEV, 0x8000),
             NAMED(LANDLOCK_ACCESS_FS_RESOLVE_UNIX, 0x10000));
static FLAGS(network_rights, 8, "LANDLOCK_ACCESS_NET_???", NAMED(LANDLOCK_ACCESS_NET_BIND_TCP, 0x1),
             NAMED(LANDLOCK_ACCESS_NET_CONNECT_TCP, 0x2), NAMED(LANDLOCK_ACCESS_NET_BIND_UDP, 0x4),
             NAMED(LANDLOCK_ACCESS_NET_CONNECT_SEND_UDP, 0x8));
static FLAGS(scopes, 8, "LANDLOCK_SCOPE_???", NAMED(LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET, 0x1),
             NAMED(LANDLOCK_SCOPE_SIGNAL, 0x2));
static FLAGS(ruleset_flags, 4, "LANDLOCK_CREATE_RULESET_???",
             NAMED(LANDLOCK_CREATE_RULESET_VERSION, 0x1),
             NAMED(LANDLOCK_CREATE_RULESET_ERRATA, 0x2));
static FLAGS(rule_flags, 4, "LANDLOCK_ADD_RULE_???", NAMED(LANDLOCK_ADD_RULE_QUIET, 0x1));

enum { RULESET_SIZE = 48, CONTEXT_HEADER = 32, ASKS_ONE_MODULE = 1 };

static void decode_ruleset(struct decoder *decoder, struct bytes ruleset) {
    static const struct field members[] = {MEMBER(handled_access_fs, file_rights, 0),
                                           MEMBER(handled_access_net, network_rights, 8),
                                           MEMBER(scoped, scopes, 16),
                                           MEMBER(quiet_access_fs, file_rights, 24),
                                           MEMBER(quiet_access_net, network_rights, 32),
                                           MEMBER(quiet_scoped, scopes, 40),
                                           {}};
    if (ruleset.size < sizeof(uint64_t)) {
        emit_address(decoder, ruleset.address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_leading_members(decoder, members, ruleset);
    if (argument(decoder, 1) > RULESET_SIZE)
        emit_mark(decoder, VALUE_MORE);
    emit_mark(decoder, VALUE_END);
}
static BLOB(ruleset, RULESET_SIZE, decode_ruleset);

// With a flag, the call answers a question instead.
static const struct commands ruleset_results = {.selector = 2,
                                                COMMANDS(COMMAND(create, 0, RETURNS(new_fd)))};

static TYPE(path_rule, .kind = TYPE_STRUCT, .size = 12, .holds_descriptors = true,
            MEMBERS(MEMBER(allowed_access, file_rights, 0), MEMBER(parent_fd, fd, 8)));
static STRUCT(port_rule, 16, MEMBER(allowed_access, network_rights, 0), MEMBER(port, uint64, 8));

#define RULE(attributes) ARGS(attributes, ARG(flags, rule_flags))
static const struct commands rules = {
    .selector = 1,
    .unknown = "LANDLOCK_RULE_???",
    RULE(ARG(rule_attr, address)),
    COMMANDS(COMMAND(LANDLOCK_RULE_PATH_BENEATH, 1, RULE(IN(rule_attr, path_rule))),
             COMMAND(LANDLOCK_RULE_NET_PORT, 2, RULE(IN(rule_attr, port_rule))))};

#define MODULES                                                                                    \
    NAMED(LSM_ID_UNDEF, 0), NAMED(LSM_ID_CAPABILITY, 100), NAMED(LSM_ID_SELINUX, 101),             \
        NAMED(LSM_ID_SMACK, 102), NAMED(LSM_ID_TOMOYO, 103), NAMED(LSM_ID_APPARMOR, 104),          \
        NAMED(LSM_ID_YAMA, 105), NAMED(LSM_ID_LOADPIN, 106), NAMED(LSM_ID_SAFESETID, 107),         \
        NAMED(LSM_ID_LOCKDOWN, 108), NAMED(LSM_ID_BPF, 109), NAMED(LSM_ID_LANDLOCK, 110),          \
        NAMED(LSM_ID_IMA, 111), NAMED(LSM_ID_EVM, 112), NAMED(LSM_ID_IPE, 113)
static ENUM(module, 8, "LSM_ID_???", MODULES);
static ENUM(context_module, 8, nullptr, MODULES);
static ENUM(attribute, 4, "LSM_ATTR_???", NAMED(LSM_ATTR_UNDEF, 0), NAMED(LSM_ATTR_CURRENT, 100),
            NAMED(LSM_ATTR_EXEC, 101), NAMED(LSM_ATTR_FSCREATE, 102),
            NAMED(LSM_ATTR_KEYCREATE, 103), NAMED(LSM_ATTR_PREV, 104),
            NAMED(LSM_ATTR_SOCKCREATE, 105));
static FLAGS(attribute_flags, 4, "LSM_FLAG_???", NAMED(LSM_FLAG_SINGLE, 0x1));

static void decode_context(struct decoder *decoder, struct bytes context) {
    if (context.size < CONTEXT_HEADER) {
        emit_address(decoder, context.address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder,
                   FIELDS(MEMBER(id, context_module, 0), MEMBER(flags, xint64, 8),
                          MEMBER(len, uint64, 16), MEMBER(ctx_len, uint64, 24)),
                   context.data);
    size_t size = MIN(load(context.data + 24, sizeof(uint64_t)), context.size - CONTEXT_HEADER);
    if (size) {
        label(decoder, "ctx");
        emit_limited_string(decoder, context.data + CONTEXT_HEADER, size, VALUE_IS_BINARY);
    }
    emit_mark(decoder, VALUE_END);
}
static BLOB(context, 0, decode_context);

static void follow_contexts(struct decoder *decoder, uint64_t address, uint64_t) {
    const char *asked = fetch_earlier(decoder, address, sizeof(uint64_t));
    if (asked && (argument(decoder, 3) & ASKS_ONE_MODULE)) {
        decode_struct(decoder, FIELDS(MEMBER(id, context_module, 0)), asked);
        emit_mark(decoder, VALUE_CHANGED);
    }
    const char *size = fetch_returned(decoder, argument(decoder, 2), sizeof(uint32_t));
    struct bytes rest = fetch_some(decoder, address, size ? load(size, sizeof(uint32_t)) : 0);
    if (rest.size < CONTEXT_HEADER) {
        emit_address(decoder, address);
        return;
    }
    emit_mark(decoder, VALUE_ARRAY);
    while (rest.size >= CONTEXT_HEADER) {
        decode_context(decoder, rest);
        rest = bytes_from(
            rest, MIN(MAX(load(rest.data + 16, sizeof(uint64_t)), CONTEXT_HEADER), rest.size));
    }
    emit_mark(decoder, VALUE_END);
}
static POINTER(contexts, follow_contexts, .size = 8);

static void follow_modules(struct decoder *decoder, uint64_t address, uint64_t) {
    if (fetch(decoder, argument(decoder, 1), sizeof(uint32_t)))
        decode_array(decoder, &type_module, address, (uint64_t)decoder->call->result);
    else
        emit_address(decoder, address);
}
static POINTER(modules, follow_modules);

// The size that is needed comes back with E2BIG too.
static void follow_room(struct decoder *decoder, uint64_t address, uint64_t) {
    const char *before = fetch_given(decoder, address, sizeof(uint32_t));
    if (before)
        decode_update(decoder, &type_uint, before, fetch(decoder, address, sizeof(uint32_t)));
}
static POINTER(room, follow_room, .size = 4);

SYSCALL(landlock_create_ruleset, CLASS_DESC, FAILS(EOPNOTSUPP, EMFILE),
        ARGS(IN(attr, ruleset, BY_ARG(1)), ARG(size, ulong), ARG(flags, ruleset_flags)),
        SWITCH(ruleset_results));
SYSCALL(landlock_add_rule, CLASS_DESC, FAILS(ENOMEM),
        ARGS(ARG(ruleset_fd, fd), ARG(rule_type, command)), SWITCH(rules));
SYSCALL(landlock_restrict_self, CLASS_DESC, FAILS(EPERM, E2BIG),
        ARGS(ARG(ruleset_fd, fd), ARG(flags, xint)));
SYSCALL(lsm_get_self_attr, 0, FAILS(EOPNOTSUPP),
        ARGS(ARG(attr, attribute), UPDATED(ctx, contexts), UPDATED(size, room),
             ARG(flags, attribute_flags)));
SYSCALL(lsm_set_self_attr, 0, FAILS(EOPNOTSUPP, EPERM),
        ARGS(ARG(attr, attribute), IN(ctx, context, BY_INT_ARG(2)), ARG(size, uint),
             ARG(flags, xint)));
SYSCALL(lsm_list_modules, 0, ARGS(OUT(ids, modules), UPDATED(size, room), ARG(flags, xint)));
