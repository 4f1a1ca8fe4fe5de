// Placing memory on nodes.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

enum { POLICY_FLAG_BITS = 0xe000, MOST_NODES = 32768 };

static const struct constants policies = {.unknown = "MPOL_???",
                                          NAMES(NAMED(MPOL_DEFAULT, 0), NAMED(MPOL_PREFERRED, 1),
                                                NAMED(MPOL_BIND, 2), NAMED(MPOL_INTERLEAVE, 3),
                                                NAMED(MPOL_LOCAL, 4), NAMED(MPOL_PREFERRED_MANY, 5),
                                                NAMED(MPOL_WEIGHTED_INTERLEAVE, 6))};
static const struct constant policy_flags[] = {NAMED(MPOL_F_STATIC_NODES, 0x8000),
                                               NAMED(MPOL_F_RELATIVE_NODES, 0x4000),
                                               NAMED(MPOL_F_NUMA_BALANCING, 0x2000),
                                               {}};
static TYPE(policy, .size = 4, .value_kind = VALUE_CONSTANT, .radix = RADIX_HEX,
            .constants = &policies);
static FLAGS_WITH(known_mode, LONG, "MPOL_???", .names = policy_flags, .field = &policies,
                  .field_mask = ~(uint64_t)POLICY_FLAG_BITS);
static FLAGS_WITH(unknown_mode, LONG, "MPOL_???", .names = policy_flags);
static FLAGS(query_flags, LONG, "MPOL_F_???", NAMED(MPOL_F_NODE, 0x1), NAMED(MPOL_F_ADDR, 0x2),
             NAMED(MPOL_F_MEMS_ALLOWED, 0x4));
static FLAGS(bind_flags, 4, "MPOL_MF_???", NAMED(MPOL_MF_STRICT, 0x1), NAMED(MPOL_MF_MOVE, 0x2),
             NAMED(MPOL_MF_MOVE_ALL, 0x4));
static FLAGS(move_flags, 4, "MPOL_MF_???", NAMED(MPOL_MF_MOVE, 0x2), NAMED(MPOL_MF_MOVE_ALL, 0x4));

static void decode_mode(struct decoder *decoder, uint64_t mode) {
    bool known = constant_find(&policies, mode & ~(uint64_t)POLICY_FLAG_BITS);
    decode_scalar(decoder, known ? &type_known_mode : &type_unknown_mode, mode);
}
static SCALAR(mode, 4, decode_mode);
static SCALAR(wide_mode, LONG, decode_mode);

static void decode_node_word(struct decoder *decoder, uint64_t word) {
    emit(decoder, &(struct value){.radix = RADIX_HEX,
                                  .number = word,
                                  .digits = (uint8_t)(2 * word_size(decoder) - 2)});
}
static SCALAR(node_word, LONG, decode_node_word);

// The kernel takes one bit fewer than it is told.
static void follow_nodes(struct decoder *decoder, uint64_t address, uint64_t bits) {
    if (bits == 1 || bits > MOST_NODES + 1)
        emit_address(decoder, address);
    else
        decode_array(decoder, &type_node_word, address,
                     bits ? howmany(bits - 1, 8 * word_size(decoder)) : 0);
}

// A step cannot divide, so it takes a word for each bit.
static void plan_nodes(struct capture_step *step, const struct detail *) {
    step->unit = sizeof(uint64_t);
    step->limit = MOST_NODES / 8;
}
static POINTER(nodes, follow_nodes, .plan = plan_nodes);

static void decode_page_status(struct decoder *decoder, uint64_t status) {
    if (-status > MAX_ERRNO || !status) {
        emit_number(decoder, RADIX_SIGNED, status);
        return;
    }
    emit_symbolic(decoder, RADIX_SIGNED, status);
    emit_syntax(decoder, "-");
    decode_scalar(decoder, &type_error_number, -status);
    emit_mark(decoder, VALUE_END);
}
static SCALAR(page_status, 4, decode_page_status, .radix = RADIX_SIGNED);

SYSCALL(mbind, CLASS_MEMORY, FAILS(ENOMEM, EPERM),
        ARGS(ARG(addr, address), ARG(len, ulong), ARG(mode, wide_mode),
             IN(nodemask, nodes, BY_ARG(4)), ARG(maxnode, ulong), ARG(flags, bind_flags)));
SYSCALL(set_mempolicy, CLASS_MEMORY, FAILS(ENOMEM),
        ARGS(ARG(mode, mode), IN(nodemask, nodes, BY_ARG(2)), ARG(maxnode, ulong)));
SYSCALL(get_mempolicy, CLASS_MEMORY,
        ARGS(OUT(mode, policy), OUT(nodemask, nodes, BY_ARG(2)), ARG(maxnode, ulong),
             ARG(addr, address), ARG(flags, query_flags)));
SYSCALL(set_mempolicy_home_node, CLASS_MEMORY,
        ARGS(ARG(start, address), ARG(len, ulong), ARG(home_node, ulong), ARG(flags, xlong)));
SYSCALL(migrate_pages, CLASS_MEMORY, FAILS(EPERM, ESRCH),
        ARGS(ARG(pid, pid), ARG(maxnode, ulong), IN(old_nodes, nodes, BY_ARG(1)),
             IN(new_nodes, nodes, BY_ARG(1))));
SYSCALL(move_pages, CLASS_MEMORY, FAILS(EPERM, ESRCH),
        ARGS(ARG(pid, pid), ARG(count, ulong), IN(pages, address, BY_ARG(1)),
             IN(nodes, int, BY_ARG(1)), OUT(status, page_status, BY_ARG(1), .unproven = true),
             ARG(flags, move_flags)));
