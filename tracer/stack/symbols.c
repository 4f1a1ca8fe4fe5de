#include "tracer/stack/symbols.h"

#include <libiberty/demangle.h> // declares the xstrndup that base/alloc.c defines
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

static void index_functions(struct symbols *symbols) {
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(symbols->table, i, &entry); i++) {
        int type = GELF_ST_TYPE(entry.st_info);
        bool code =
            type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && entry.st_size != 0);
        // A symbol without a size vouches for its own address only.
        if (code && entry.st_shndx != SHN_UNDEF && entry.st_name != 0)
            ranges_add(&symbols->ranges, entry.st_value, entry.st_value + MAX(entry.st_size, 1),
                       (uint64_t)i);
    }
    ranges_sort(&symbols->ranges);
}

bool symbols_load(struct symbols *symbols, const struct image *image, uint32_t type) {
    for (Elf_Scn *section = nullptr; image && (section = elf_nextscn(image->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != type)
            continue;
        *symbols = (struct symbols){
            .elf = image->elf, .table = elf_getdata(section, nullptr), .names = header.sh_link};
        index_functions(symbols);
        return symbols->ranges.count > 0;
    }
    return false;
}

void symbols_free(struct symbols *symbols) {
    free(symbols->ranges.items);
}

// Lower is better. Of "write", "__write" and "__GI___libc_write", the programmer wrote the first.
static uint64_t alias_rank(const GElf_Sym *entry, const char *name) {
    uint64_t local = GELF_ST_BIND(entry->st_info) == STB_LOCAL;
    return local << 48 | (uint64_t)strspn(name, "_") << 32 | strcspn(name, "@");
}

struct symbol symbols_find(const struct symbols *symbols, uint64_t address) {
    struct symbol best = {};
    uint64_t best_rank = UINT64_MAX;
    for (const struct range *range = nullptr;
         (range = ranges_find(&symbols->ranges, address, range));) {
        if (best.name && range->start != best.start)
            break;
        GElf_Sym entry;
        if (!gelf_getsym(symbols->table, (int)range->value, &entry))
            continue;
        const char *name = elf_strptr(symbols->elf, symbols->names, entry.st_name);
        if (name && *name && alias_rank(&entry, name) < best_rank) {
            best = (struct symbol){name, range->start, range->end};
            best_rank = alias_rank(&entry, name);
        }
    }
    return best;
}

// Back-references let a short name expand without bound, so the demangler is cut off.
struct demangling {
    char text[8192];
    size_t length;
    jmp_buf too_long;
};

static void collect(const char *piece, size_t length, void *context) {
    struct demangling *demangling = context;
    if (length > sizeof demangling->text - demangling->length)
        longjmp(demangling->too_long, 1);
    memcpy(demangling->text + demangling->length, piece, length);
    demangling->length += length;
}

static bool demangle(const char *name, struct demangling *into) {
    if (setjmp(into->too_long))
        return false;
    into->length = 0;
    // Rust goes first, because its older names are valid C++ names too.
    if (rust_demangle_callback(name, DMGL_NO_OPTS, collect, into))
        return true;
    into->length = 0;
    return cplus_demangle_v3_callback(name, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP, collect, into);
}

char *readable_name(const char *name) {
    if (!name)
        return nullptr;
    char *plain = xstrndup(name, strcspn(name, "@"));
    struct demangling demangling;
    if (!demangle(plain, &demangling))
        return plain;
    free(plain);
    return xstrndup(demangling.text, demangling.length);
}
