#include "tracer/stack/source.h"

#include "base/alloc.h"
#include "tracer/stack/debug_file.h"
#include "tracer/stack/ranges.h"
#include "tracer/stack/symbols.h"

#include <dwarf.h>
#include <stdlib.h>
#include <uthash.h>

enum { MAX_NESTING = 128 };

struct unit {
    Dwarf_Off offset;
    struct ranges functions; // to the offsets of their entries
    UT_hash_handle hh;
};

struct source {
    Dwarf *dwarf;
    struct image *shared_image;
    Dwarf *shared;
    struct unit *units;
    bool units_indexed;
    struct ranges unit_ranges;
};

static void hide_section(struct image *image, const char *name) {
    GElf_Shdr header;
    Elf_Scn *section = image_find_section(image, name, &header);
    header.sh_type = SHT_NOBITS;
    if (section)
        gelf_update_shdr(section, &header);
}

// libdw inflates every section that it knows at once, and these are large and say nothing of code.
static Dwarf *begin_dwarf(struct image *image) {
    static const char *const unused[] = {".debug_loc",     ".debug_loclists", ".debug_macro",
                                         ".debug_macinfo", ".debug_pubnames", ".debug_types"};
    for (size_t i = 0; i < COUNT_OF(unused); i++)
        hide_section(image, unused[i]);
    image_inflate(image);
    return dwarf_begin_elf(image->elf, DWARF_C_READ, nullptr);
}

struct source *source_open(struct image *image, const char *path, pid_t tid) {
    Dwarf *dwarf = begin_dwarf(image);
    if (!dwarf)
        return nullptr;
    struct source *source = NEW(struct source);
    source->dwarf = dwarf;
    source->shared_image = debug_file_find_shared(dwarf, path, tid);
    if (source->shared_image)
        source->shared = begin_dwarf(source->shared_image);
    GElf_Shdr header;
    Elf_Data *link = elf_getdata(image_find_section(image, ".gnu_debugaltlink", &header), nullptr);
    if (source->shared)
        dwarf_setalt(dwarf, source->shared);
    else if (link && link->d_buf) // or libdw would open it itself, though it be a FIFO
        memset(link->d_buf, 0, link->d_size);
    return source;
}

void source_free(struct source *source) {
    if (!source)
        return;
    struct unit *unit = source->units;
    HASH_CLEAR(hh, source->units);
    for (struct unit *next; unit; unit = next) {
        next = unit->hh.next;
        free(unit->functions.items);
        free(unit);
    }
    free(source->unit_ranges.items);
    dwarf_end(source->dwarf);
    dwarf_end(source->shared);
    image_free(source->shared_image);
    free(source);
}

Dwarf_CFI *source_frame_table(struct source *source) {
    return dwarf_getcfi(source->dwarf);
}

static void add_ranges_of(Dwarf_Die *entry, struct ranges *ranges) {
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;)
        ranges_add(ranges, start, end, dwarf_dieoffset(entry));
}

static bool find_entry(struct source *source, const struct ranges *ranges, uint64_t address,
                       Dwarf_Die *entry) {
    const struct range *range = ranges_find(ranges, address, nullptr);
    return range && dwarf_offdie(source->dwarf, range->value, entry);
}

static bool find_unit(struct source *source, uint64_t address, Dwarf_Die *unit) {
    if (dwarf_addrdie(source->dwarf, address, unit) && dwarf_haspc(unit, address) > 0)
        return true;
    // Clang and Go write no .debug_aranges.
    if (!source->units_indexed) {
        source->units_indexed = true;
        for (Dwarf_CU *at = nullptr;
             dwarf_get_units(source->dwarf, at, &at, nullptr, nullptr, unit, nullptr) == 0;)
            if (unit->addr)
                add_ranges_of(unit, &source->unit_ranges);
        ranges_sort(&source->unit_ranges);
    }
    return find_entry(source, &source->unit_ranges, address, unit);
}

// A function's entry may sit in a namespace, a class or another function, so this visits them all.
static void index_functions(const Dwarf_Die *unit, struct ranges *functions) {
    Dwarf_Die path[MAX_NESTING] = {*unit};
    size_t depth = 0;
    Dwarf_Off reached = 0; // garbage may lead backwards
    while (dwarf_dieoffset(&path[depth]) > reached) {
        reached = dwarf_dieoffset(&path[depth]);
        int tag = dwarf_tag(&path[depth]);
        if (tag == DW_TAG_subprogram)
            add_ranges_of(&path[depth], functions);
        if (tag != DW_TAG_inlined_subroutine && depth + 1 < MAX_NESTING &&
            dwarf_child(&path[depth], &path[depth + 1]) == 0) {
            depth++;
            continue;
        }
        while (depth > 0 && dwarf_siblingof(&path[depth], &path[depth]) != 0)
            depth--;
    }
    ranges_sort(functions);
}

static const struct ranges *functions_of(struct source *source, Dwarf_Die *entry) {
    Dwarf_Off offset = dwarf_dieoffset(entry);
    struct unit *unit;
    HASH_FIND(hh, source->units, &offset, sizeof offset, unit);
    if (!unit) {
        unit = NEW(struct unit);
        unit->offset = offset;
        index_functions(entry, &unit->functions);
        HASH_ADD(hh, source->units, offset, sizeof offset, unit);
    }
    return &unit->functions;
}

// Replaces `scope` with its child that holds the address.
static bool narrow(Dwarf_Die *scope, uint64_t address) {
    for (int status = dwarf_child(scope, scope); status == 0;
         status = dwarf_siblingof(scope, scope))
        if (dwarf_haspc(scope, address) > 0)
            return true;
    return false;
}

static const char *text_attribute(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static bool number_attribute(Dwarf_Die *entry, unsigned name, Dwarf_Word *number) {
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), number) == 0;
}

static char *function_name(Dwarf_Die *function) {
    const char *linked = text_attribute(function, DW_AT_linkage_name);
    const char *plain = text_attribute(function, DW_AT_name);
    bool mangled = linked && linked[0] == '_' && (linked[1] == 'Z' || linked[1] == 'R');
    return readable_name(mangled ? linked : plain);
}

static void set_line(struct source_frame *frame, Dwarf_Die *unit, const char *file, uint64_t line) {
    if (!file || line == 0)
        return;
    // Distributions build with a relative directory, which libdw has put in front already.
    const char *directory = text_attribute(unit, DW_AT_comp_dir);
    bool complete = file[0] == '/' || !directory || directory[0] != '/';
    frame->file = complete ? xstrdup(file) : xasprintf("%s/%s", directory, file);
    frame->line = (uint32_t)line;
}

static void set_call_line(struct source_frame *frame, Dwarf_Die *unit, Dwarf_Die *inlined) {
    Dwarf_Files *files;
    Dwarf_Word file, line;
    if (number_attribute(inlined, DW_AT_call_file, &file) &&
        number_attribute(inlined, DW_AT_call_line, &line) &&
        dwarf_getsrcfiles(unit, &files, nullptr) == 0)
        set_line(frame, unit, dwarf_filesrc(files, file, nullptr, nullptr), line);
}

void source_describe(struct source *source, uint64_t address, struct source_frames *frames) {
    Dwarf_Die unit, scope, chain[MAX_NESTING];
    if (!find_unit(source, address, &unit))
        return;
    size_t depth = 0;
    const struct range *function = ranges_find(functions_of(source, &unit), address, nullptr);
    if (function && dwarf_offdie(source->dwarf, function->value, &scope)) {
        frames->function_start = function->start;
        chain[depth++] = scope;
        while (depth < MAX_NESTING && narrow(&scope, address))
            if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
                chain[depth++] = scope;
    }
    struct source_frame frame = {};
    Dwarf_Line *row = dwarf_getsrc_die(&unit, address);
    int line;
    if (dwarf_lineno(row, &line) == 0)
        set_line(&frame, &unit, dwarf_linesrc(row, nullptr, nullptr), (uint32_t)line);
    for (; depth > 1; depth--) {
        frame.function = function_name(&chain[depth - 1]);
        APPEND(frames->items, frames->count, frame);
        frame = (struct source_frame){};
        set_call_line(&frame, &unit, &chain[depth - 1]);
    }
    frame.function = depth ? function_name(&chain[0]) : nullptr;
    APPEND(frames->items, frames->count, frame);
}
