// Restartable sequences.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

enum { RSEQ_SIZE = 32 }; // also its alignment
enum { UNREGISTER = 1 };

static void decode_rseq_cpu(struct decoder *decoder, uint64_t cpu) {
    if ((int)cpu == -1 || (int)cpu == -2)
        emit_constant(decoder, RADIX_SIGNED, cpu,
                      (int)cpu == -1 ? "RSEQ_CPU_ID_UNINITIALIZED"
                                     : "RSEQ_CPU_ID_REGISTRATION_FAILED");
    else
        emit_number(decoder, RADIX_SIGNED, cpu);
}
static SCALAR(rseq_cpu, 4, decode_rseq_cpu, .radix = RADIX_SIGNED);
static FLAGS(section_flags, 4, "RSEQ_CS_FLAG_???", NAMED(RSEQ_CS_FLAG_NO_RESTART_ON_PREEMPT, 0x1),
             NAMED(RSEQ_CS_FLAG_NO_RESTART_ON_SIGNAL, 0x2),
             NAMED(RSEQ_CS_FLAG_NO_RESTART_ON_MIGRATE, 0x4),
             NAMED(RSEQ_CS_FLAG_SLICE_EXT_AVAILABLE, 0x10),
             NAMED(RSEQ_CS_FLAG_SLICE_EXT_ENABLED, 0x20));
static STRUCT(slice_control, 4, MEMBER(request, uchar, 0), MEMBER(granted, uchar, 1),
              MEMBER(__reserved, xshort, 2));

static STRUCT(section, 32, MEMBER(version, uint, 0), MEMBER(flags, section_flags, 4),
              MEMBER(start_ip, xint64, 8), MEMBER(post_commit_offset, xint64, 16),
              MEMBER(abort_ip, xint64, 24));

static void decode_section(struct decoder *decoder, uint64_t address) {
    const char *section =
        argument(decoder, 2) & UNREGISTER ? fetch(decoder, address, type_section.size) : nullptr;
    if (section) {
        decode_object(decoder, &type_section, section);
        emit_mark(decoder, VALUE_COMMENT);
    }
    emit_address(decoder, address);
    if (section)
        emit_mark(decoder, VALUE_END);
}
static SCALAR(section_pointer, 8, decode_section);

static void decode_rseq(struct decoder *decoder, struct bytes area) {
    static const struct field members[] = {MEMBER(cpu_id_start, rseq_cpu, 0),
                                           MEMBER(cpu_id, rseq_cpu, 4),
                                           MEMBER(rseq_cs, section_pointer, 8),
                                           MEMBER(flags, section_flags, 16),
                                           MEMBER(node_id, uint, 20),
                                           MEMBER(mm_cid, uint, 24),
                                           MEMBER(slice_ctrl, slice_control, 28),
                                           {}};
    if (area.size < RSEQ_SIZE || area.address % RSEQ_SIZE) {
        emit_address(decoder, area.address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, members, area.data);
    decode_member(decoder, "__reserved", &type_xchar,
                  load(area.data + RSEQ_SIZE, area.size - RSEQ_SIZE));
    emit_mark(decoder, VALUE_END);
}
static BLOB(new_area, RSEQ_SIZE + 1, decode_rseq);
static BLOB(used_area, RSEQ_SIZE + 1, decode_rseq, .follows_pointers = true);
static FLAGS(rseq_flags, 4, "RSEQ_FLAG_???", NAMED(RSEQ_FLAG_UNREGISTER, 0x1),
             NAMED(RSEQ_FLAG_SLICE_EXT_DEFAULT_ON, 0x2));

#define RSEQ_ARGS(area)                                                                            \
    ARGS(IN(rseq, area, BY_INT_ARG(1)), ARG(rseq_len, uint), ARG(flags, rseq_flags), ARG(sig, xint))

// Every thread registers an area, so that must need no stop. A new area names no section yet.
static const struct commands rseq_commands = {
    .selector = 2,
    .mask = UNREGISTER,
    RSEQ_ARGS(new_area),
    COMMANDS(COMMAND(RSEQ_FLAG_UNREGISTER, UNREGISTER, RSEQ_ARGS(used_area)))};

SYSCALL(rseq, 0, SWITCH(rseq_commands));
SYSCALL(rseq_slice_yield, 0);
