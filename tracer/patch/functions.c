#include "tracer/patch/functions.h"

#include "base/alloc.h"

#include <dwarf.h>
#include <string.h>

// The encoding that toolchains give addresses in unwind entries. Other entries are passed over.
enum { RELATIVE_32 = DW_EH_PE_pcrel | DW_EH_PE_sdata4 };

struct extent {
    uint64_t start;
    uint64_t size;
    enum function_kind kind;
};

// The addresses that no known function holds yet. Tables stream past them, so none is ever sorted
// or held in memory.
struct search {
    struct elf_file *file;
    struct function **open;
    size_t count;
};

static void consider(struct function *function, struct extent extent) {
    if (extent.start > function->address) {
        function->next = MIN(function->next, extent.start);
        return;
    }
    uint64_t end = extent.start + MIN(extent.size, UINT32_MAX);
    bool holds = function->address < end;
    bool held = function->address < function->end;
    bool nearer = extent.start > function->start ||
                  (extent.start == function->start &&
                   (end > function->end || function->kind == FUNCTION_LABEL));
    if (holds == held ? nearer : holds) {
        function->start = extent.start;
        function->end = end;
        function->kind = extent.kind;
    }
}

// Tells the nearest address on each side, and those inside. settle() tells the others.
static void offer(struct search *search, struct extent extent) {
    size_t low = 0;
    for (size_t high = search->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (search->open[middle]->address < extent.start)
            low = middle + 1;
        else
            high = middle;
    }
    if (low > 0)
        consider(search->open[low - 1], extent);
    for (size_t i = low; i < search->count; i++) {
        if (i > low && search->open[i]->address - extent.start >= extent.size)
            break;
        consider(search->open[i], extent);
    }
}

static void settle(struct search *search) {
    struct function **open = search->open;
    for (size_t i = 1; i < search->count; i++) {
        const struct function *before = open[i - 1];
        consider(open[i],
                 (struct extent){before->start, before->end - before->start, before->kind});
    }
    for (size_t i = search->count; i > 1; i--)
        open[i - 2]->next = MIN(open[i - 2]->next, open[i - 1]->next);
    size_t kept = 0;
    for (size_t i = 0; i < search->count; i++)
        if (open[i]->address >= open[i]->end)
            open[kept++] = open[i];
    search->count = kept;
}

// The kind of the functions that share this common information entry.
static bool read_common_entry(struct elf_file *file, uint64_t offset, enum function_kind *kind) {
    struct {
        uint32_t length;
        uint32_t id;
        uint8_t version;
        char augmentation[23];
    } entry;
    if (!ELF_FILE_READ(file, offset, entry) || entry.id != 0)
        return false;
    size_t letters = strnlen(entry.augmentation, sizeof "zPLR");
    if (strncmp(entry.augmentation, "zR", sizeof "zR") == 0)
        *kind = FUNCTION_PLAIN;
    else if (strncmp(entry.augmentation, "zPLR", sizeof "zPLR") == 0)
        *kind = FUNCTION_WITH_LANDING_PADS;
    else if (strncmp(entry.augmentation, "zRS", sizeof "zRS") == 0)
        *kind = FUNCTION_OFF_LIMITS;
    else
        return false;
    // Two alignments and a register take a byte each. The data follows its length, and ends in R's.
    size_t length_at = letters + 1 + 3;
    size_t encoding_at = length_at + (uint8_t)entry.augmentation[length_at];
    return encoding_at < sizeof entry.augmentation &&
           entry.augmentation[encoding_at] == RELATIVE_32;
}

static bool read_unwind_entry(struct elf_file *file, uint64_t address, struct extent *extent) {
    struct unwind_entry {
        uint32_t length;
        uint32_t back_to_common_entry;
        int32_t start;
        uint32_t size;
    } entry;
    uint64_t offset = elf_file_offset(file, address);
    if (!ELF_FILE_READ(file, offset, entry) || entry.back_to_common_entry == 0)
        return false;
    extent->start = address + offsetof(struct unwind_entry, start) + (uint64_t)entry.start;
    extent->size = entry.size;
    return read_common_entry(file, offset + sizeof entry.length - entry.back_to_common_entry,
                             &extent->kind);
}

// Looks each address up in .eh_frame_hdr. False if the file has no such index.
static bool search_unwind_index(struct search *search) {
    struct elf_file *file = search->file;
    const Elf64_Phdr *index = elf_file_segment(file, PT_GNU_EH_FRAME);
    struct {
        uint8_t version, pointer_encoding, count_encoding, row_encoding;
        int32_t pointer;
        uint32_t count;
    } header;
    if (!index || !ELF_FILE_READ(file, index->p_offset, header) || header.version != 1 ||
        header.pointer_encoding != RELATIVE_32 || header.count_encoding != DW_EH_PE_udata4 ||
        header.row_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
        return false;

    for (size_t i = 0; i < search->count; i++) {
        struct function *function = search->open[i];
        struct {
            int32_t start, entry;
        } row, below = {};
        for (size_t low = 0, high = header.count; low < high;) {
            size_t middle = (low + high) / 2;
            if (!ELF_FILE_READ(file, index->p_offset + sizeof header + middle * sizeof row, row))
                return false;
            uint64_t start = index->p_vaddr + (uint64_t)row.start;
            if (start <= function->address) {
                below = row;
                low = middle + 1;
            } else {
                function->next = MIN(function->next, start);
                high = middle;
            }
        }
        struct extent extent;
        if (below.entry != 0 &&
            read_unwind_entry(file, index->p_vaddr + (uint64_t)below.entry, &extent) &&
            extent.start == index->p_vaddr + (uint64_t)below.start)
            consider(function, extent);
    }
    return true;
}

static void offer_unwind_entries(struct search *search) {
    // Static programs are often linked without the index.
    const Elf64_Shdr *section =
        search_unwind_index(search) ? nullptr : elf_file_section(search->file, ".eh_frame");
    uint32_t length = 0;
    for (uint64_t at = 0; section && at < section->sh_size; at += sizeof length + length) {
        if (!ELF_FILE_READ(search->file, section->sh_offset + at, length) || length == 0)
            break;
        struct extent extent;
        if (read_unwind_entry(search->file, section->sh_addr + at, &extent))
            offer(search, extent);
    }
}

// The table of Go 1.18 and later, which stripping leaves in place.
static void offer_go_functions(struct search *search) {
    static const uint32_t go_1_18 = 0xfffffff0;
    static const uint32_t go_1_20 = 0xfffffff1;
    struct elf_file *file = search->file;
    const Elf64_Shdr *section = elf_file_section(file, ".gopclntab");
    if (!section)
        section = elf_file_section(file, ".data.rel.ro.gopclntab");
    struct {
        uint32_t magic;
        uint8_t sizes[4];
        uint64_t count, file_count, text_start;
        uint64_t other_tables[4];
    } header;
    uint64_t rows;
    if (!section || !ELF_FILE_READ(file, section->sh_offset, header) ||
        (header.magic != go_1_18 && header.magic != go_1_20) ||
        !ELF_FILE_READ(file, section->sh_offset + sizeof header, rows) ||
        !elf_file_code_at(file, header.text_start))
        return;
    for (uint64_t i = 0; i < header.count; i++) {
        struct {
            uint32_t start, details, next_start;
        } row;
        if (!ELF_FILE_READ(file, section->sh_offset + rows + i * 2 * sizeof(uint32_t), row) ||
            row.next_start < row.start)
            return;
        offer(search, (struct extent){header.text_start + row.start, row.next_start - row.start,
                                      FUNCTION_PLAIN});
    }
}

static void offer_symbol(struct search *search, const Elf64_Sym *symbol) {
    if (symbol->st_shndx >= search->file->section_count ||
        !(search->file->sections[symbol->st_shndx].sh_flags & SHF_EXECINSTR))
        return;
    struct extent extent = {symbol->st_value, symbol->st_size, FUNCTION_WITH_LANDING_PADS};
    switch (ELF64_ST_TYPE(symbol->st_info)) {
    case STT_FUNC:
    case STT_GNU_IFUNC:
        break;
    case STT_OBJECT:
        extent.kind = FUNCTION_OFF_LIMITS;
        break;
    case STT_NOTYPE:
        extent = (struct extent){symbol->st_value, 0, FUNCTION_LABEL};
        break;
    default:
        return;
    }
    offer(search, extent);
}

static void offer_symbols(struct search *search) {
    enum { SYMBOLS_PER_READ = 1024 };
    for (size_t i = 0; i < search->file->section_count; i++) {
        const Elf64_Shdr *section = &search->file->sections[i];
        if (section->sh_type != SHT_SYMTAB && section->sh_type != SHT_DYNSYM)
            continue;
        Elf64_Sym symbols[SYMBOLS_PER_READ];
        for (uint64_t at = 0; at < section->sh_size; at += sizeof symbols) {
            size_t size = MIN(section->sh_size - at, sizeof symbols);
            if (!elf_file_read(search->file, section->sh_offset + at, symbols, size))
                break;
            for (size_t j = 0; j < size / sizeof *symbols; j++)
                offer_symbol(search, &symbols[j]);
        }
    }
}

void functions_locate(struct elf_file *file, struct function *functions, size_t count) {
    static void (*const sources[])(struct search *) = {offer_unwind_entries, offer_go_functions,
                                                       offer_symbols};
    AUTO_FREE struct function **open = xcalloc(count + 1, sizeof(struct function *));
    for (size_t i = 0; i < count; i++) {
        open[i] = &functions[i];
        *open[i] = (struct function){
            .address = open[i]->address, .next = UINT64_MAX, .kind = FUNCTION_LABEL};
    }
    struct search search = {file, open, count};
    for (size_t i = 0; i < COUNT_OF(sources) && search.count > 0; i++) {
        sources[i](&search);
        settle(&search);
    }

    for (size_t i = 0; i < count; i++) {
        struct function *function = &functions[i];
        const struct code_range *code = elf_file_code_at(file, function->address);
        if (function->start < code->address) {
            function->start = function->end = code->address;
            function->kind = FUNCTION_LABEL;
        }
        function->next = MIN(function->next, code->address + code->size);
        function->end = MIN(function->end, function->next);
        if (function->address >= function->end && file->section_count == 0)
            function->kind = FUNCTION_OFF_LIMITS;
    }
}
