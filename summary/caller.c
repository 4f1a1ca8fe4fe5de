#include "summary/caller.h"

#include <inttypes.h>

// Each list is of words, with a space after every one.
static const char runtime_objects[] =
    "libc.so libc-2. libc.musl ld-linux ld-2. ld-musl libpthread libdl. librt. libnss_ libresolv "
    "libstdc++ libc++ libgcc_s libstd- libgfortran libasan libtsan [vdso] ";
static const char runtime_sources[] = "/rustc/ /rust/deps/ /usr/src/rustc- library/std/ "
                                      "library/core/ library/alloc/ /usr/include/c++/ "
                                      "/usr/include/x86_64-linux-gnu/bits/ ";
static const char runtime_namespaces[] = "std:: core:: alloc:: __gnu_cxx:: ";
static const char go_packages[] =
    "archive bufio bytes compress context crypto database encoding fmt hash html image internal io "
    "log mime net os path reflect runtime strings sync syscall text time ";
// What a static C library is known by, beside reserved names and the names of syscalls.
static const char libc_functions[] =
    "syscall open64 openat64 stat64 fstat64 lstat64 fstatat fstatat64 lseek64 mmap64 pread pwrite "
    "send recv fopen fopen64 fclose fflush fread fwrite fgetc getc getchar fgets getline getdelim "
    "fputc putc putchar fputs puts fseek ftell printf fprintf vfprintf dprintf printf_core scanf "
    "fscanf vfscanf perror new_do_write buffered_vfprintf malloc calloc realloc free sysmalloc "
    "sysmalloc_mmap munmap_chunk alloc_group sbrk opendir readdir readdir64 closedir sleep usleep "
    "waitpid isatty pthread_create pthread_join pthread_mutex_lock pthread_cond_wait close_file ";

static bool starts_with_any(const char *text, const char *words) {
    for (size_t length; (length = strcspn(words, " ")); words += length + 1)
        if (strncmp(text, words, length) == 0)
            return true;
    return false;
}

static bool is_among(const char *text, size_t text_length, const char *words) {
    for (size_t length; (length = strcspn(words, " ")); words += length + 1)
        if (length == text_length && memcmp(text, words, length) == 0)
            return true;
    return false;
}

static const char *object_name(const struct location *location) {
    return location->object ? basename(location->object) : "anonymous";
}

static bool is_go_library(const struct source_frame *frame) {
    const char *suffix = strrchr(frame->file, '.');
    if (!suffix || (strcmp(suffix, ".go") != 0 && strcmp(suffix, ".s") != 0))
        return false;
    return strncmp(frame->function, "golang.org/x/sys/", strlen("golang.org/x/sys/")) == 0 ||
           is_among(frame->function, strcspn(frame->function, "./"), go_packages);
}

static bool is_static_libc(const char *function) {
    if (function[0] == '_' || is_among(function, strcspn(function, "."), libc_functions))
        return true;
    for (enum syscall_id id = 0; id < SYSCALL_UNKNOWN; id++)
        if (strcmp(function, syscall_by_id(id)->name) == 0)
            return true;
    return false;
}

static bool is_runtime_frame(const struct source_frame *frame, bool may_be_static_libc) {
    if (frame->file && starts_with_any(frame->file, runtime_sources))
        return true;
    const char *function = frame->function;
    if (!function)
        return false;
    // With a source file, "<std::fs::File as Parse>::parse" and a C++ "core::load" are known to be
    // the program's.
    if (frame->file)
        return starts_with_any(function, "std:: ") || is_go_library(frame);
    return starts_with_any(function + strspn(function, "<&"), runtime_namespaces) ||
           strcmp(function, "_start") == 0 || (may_be_static_libc && is_static_libc(function));
}

struct caller stack_caller(const struct stack *stack) {
    if (!stack || !stack->depth)
        return (struct caller){};
    bool shared_libc = false;
    for (uint32_t depth = 0; depth < stack->depth; depth++) {
        const struct location *location = stack->locations[depth];
        if (starts_with_any(object_name(location), runtime_objects)) {
            shared_libc = true;
            continue;
        }
        for (uint32_t i = 0; i < location->frame_count; i++)
            if (!is_runtime_frame(&location->frames[i], !shared_libc))
                return (struct caller){location, &location->frames[i], false};
    }
    return (struct caller){stack->locations[0], &stack->locations[0]->frames[0], true};
}

static void append_place(struct buffer *out, struct caller caller) {
    if (caller.in_runtime)
        buffer_printf(out, "[%s]", object_name(caller.location));
    else
        buffer_printf(out, "%s+0x%" PRIx64, object_name(caller.location), caller.location->offset);
}

void caller_append_function(struct buffer *out, struct caller caller) {
    if (caller.frame->function && !caller.in_runtime)
        buffer_append_text(out, caller.frame->function);
    else
        append_place(out, caller);
}

void caller_append_line(struct buffer *out, struct caller caller) {
    const struct source_frame *frame = caller.frame;
    if (caller.in_runtime || !(frame->file || frame->function)) {
        append_place(out, caller);
    } else if (frame->file) {
        buffer_printf(out, "%s:%" PRIu32, frame->file, frame->line);
    } else {
        buffer_printf(out, "%s (", frame->function);
        append_place(out, caller);
        buffer_append_char(out, ')');
    }
}
