#include "output/text_call.h"

#include "output/text_values.h"
#include "syscalls/arguments.h"
#include "syscalls/names.h"

#include <inttypes.h>

static inline void append_opening(struct buffer *out, const struct call *call) {
    text_append_name(out, call);
    buffer_append_char(out, '(');
    if (call->syscall->id == SYSCALL_restart_syscall) {
        buffer_append_text(out, "<... resuming interrupted ");
        buffer_append_text(out, call->resumes && call->resumes->name ? call->resumes->name
                                                                     : "system call");
        buffer_append_text(out, " ...>");
    }
}

void text_append_entry(struct buffer *out, const struct call *call,
                       const struct text_style *style) {
    append_opening(out, call);
    struct text_writer writer;
    text_writer_start(&writer, out, style, call, PHASE_ENTRY);
    decode_arguments(call, PHASE_ENTRY, style->decoding, &writer.emitter);
}

void text_append_exit(struct buffer *out, const struct call *call, const struct text_style *style) {
    if (call->outcome == CALL_RETURNED) {
        struct text_writer writer;
        text_writer_start(&writer, out, style, call, PHASE_EXIT);
        if (decode_starts_on_entry(call))
            text_writer_resume(&writer);
        decode_arguments(call, PHASE_EXIT, style->decoding, &writer.emitter);
    } else if (decode_awaits_exit(call)) {
        buffer_append_text(out, " <unfinished ...>");
    }
    buffer_append_char(out, ')');
}

void text_append_call(struct buffer *out, const struct call *call, const struct text_style *style) {
    // One pass will do, unless a descriptor may stand for different files in the two phases.
    if (style->descriptors && call->descriptors[PHASE_EXIT].count) {
        text_append_entry(out, call, style);
        text_append_exit(out, call, style);
        return;
    }
    append_opening(out, call);
    struct text_writer writer;
    text_writer_start(&writer, out, style, call, PHASE_ENTRY);
    decode_all_arguments(call, style->decoding, &writer.emitter);
    buffer_append_char(out, ')');
}

static const char *restart_text(int error) {
    switch (error) {
    case ERESTARTSYS:
        return "To be restarted if SA_RESTART is set";
    case ERESTARTNOINTR:
        return "To be restarted";
    case ERESTARTNOHAND:
        return "To be restarted if no handler";
    case ERESTART_RESTARTBLOCK:
        return "Interrupted by signal";
    default:
        return nullptr;
    }
}

static void append_error(struct buffer *out, int error) {
    const char *name = errno_name(error);
    const char *restart = restart_text(error);
    if (name) {
        buffer_append_text(out, restart ? "? " : "-1 ");
        buffer_append_text(out, name);
        buffer_append_text(out, " (");
        buffer_append_text(out, restart ? restart : errno_text(error));
    } else {
        buffer_append_text(out, "-1 (errno ");
        text_append_number(out, RADIX_UNSIGNED, (uint64_t)error);
    }
    buffer_append_char(out, ')');
}

static void append_namespaces(struct buffer *out, const struct identities *identities) {
    size_t start = out->length;
    for (size_t kind = 0; kind < NAMESPACE_KINDS; kind++)
        if (identities->namespaces[kind])
            buffer_printf(out, "%s%s:[%" PRIu64 "]", out->length == start ? " (" : ", ",
                          namespace_name(kind), identities->namespaces[kind]);
    if (out->length > start)
        buffer_append_char(out, ')');
}

void text_append_result(struct buffer *out, const struct call *call,
                        const struct text_style *style) {
    if (call->outcome != CALL_RETURNED) {
        buffer_append_char(out, '?');
    } else if (call_errno(call)) {
        append_error(out, call_errno(call));
    } else if (result_is_plain(call) && !call->identities) {
        text_append_number(out, RADIX_UNSIGNED, (uint64_t)call->result);
    } else {
        struct text_writer writer;
        text_writer_start(&writer, out, style, call, PHASE_EXIT);
        decode_result(call, style->decoding, &writer.emitter);
        if (UNLIKELY(call->identities) && (style->identities & IDENTIFY_NAMESPACES))
            append_namespaces(out, call->identities);
    }
}

void text_append_siginfo(struct buffer *out, const siginfo_t *info,
                         const struct identities *identities, const struct text_style *style) {
    struct text_writer writer;
    text_writer_start(&writer, out, style, nullptr, PHASE_ENTRY);
    writer.identities = identities;
    decode_siginfo(info, &writer.emitter);
}
