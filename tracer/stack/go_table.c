#include "tracer/stack/go_table.h"

#include <string.h>

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1

// The words that follow the header's first eight bytes.
enum header_word {
    FUNCTION_COUNT,
    TEXT_START = 2,
    NAMES_OFFSET,
    UNITS_OFFSET,
    FILES_OFFSET,
    VALUES_OFFSET,
    FUNCTIONS_OFFSET,
    HEADER_WORDS,
};

// Offsets in a function's record.
enum { NAME = 4, FRAME_SIZES = 16, FILES = 20, LINES = 24, UNIT = 32 };
enum { FLAGS_1_18 = 37, FLAGS_1_20 = 41 };
enum { TOP_FRAME = 1 << 0, SWITCHES_STACKS = 1 << 1 };

// Reads past the end give nothing, zero or NULL.
static struct bytes skip(struct bytes bytes, uint64_t count) {
    return count < bytes.size ? (struct bytes){bytes.data + count, bytes.size - count}
                              : (struct bytes){0};
}

static uint64_t number_at(struct bytes bytes, uint64_t offset, size_t size) {
    uint64_t number = 0;
    bytes = skip(bytes, offset);
    if (bytes.data && bytes.size >= size)
        memcpy(&number, bytes.data, size);
    return number;
}

static const char *text_at(struct bytes bytes, uint64_t offset) {
    bytes = skip(bytes, offset);
    return bytes.size && memchr(bytes.data, 0, bytes.size) ? (const char *)bytes.data : NULL;
}

void go_table_load(struct go_table *table, const struct image *image) {
    GElf_Shdr section;
    if (!image_find_section(image, ".gopclntab", &section) &&
        !image_find_section(image, ".data.rel.ro.gopclntab", &section))
        return;
    struct bytes all = image_bytes_at(image, section.sh_addr);
    uint64_t magic = number_at(all, 0, 4), words[HEADER_WORDS];
    if (magic != MAGIC_1_18 && magic != MAGIC_1_20)
        return;
    for (size_t i = 0; i < HEADER_WORDS; i++)
        words[i] = number_at(all, 8 + i * image->word_size, image->word_size);
    *table = (struct go_table){
        .names = skip(all, words[NAMES_OFFSET]),
        .units = skip(all, words[UNITS_OFFSET]),
        .files = skip(all, words[FILES_OFFSET]),
        .values = skip(all, words[VALUES_OFFSET]),
        .functions = skip(all, words[FUNCTIONS_OFFSET]),
        .function_count = words[FUNCTION_COUNT],
        .text_start = words[TEXT_START],
        .instruction_unit = (uint8_t)number_at(all, 6, 1),
        .flags_offset = magic == MAGIC_1_18 ? FLAGS_1_18 : FLAGS_1_20,
    };
    if (!table->text_start && image_find_section(image, ".text", &section))
        table->text_start = section.sh_addr;
}

static uint32_t take_varint(struct bytes *stream) {
    uint32_t number = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        uint32_t byte = (uint32_t)number_at(*stream, 0, 1);
        *stream = skip(*stream, 1);
        number |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return number;
}

// A stream is pairs of a zigzag change in the value and the length of code that it holds for.
// Gives -1 if it has no value `into` bytes into the function.
static int32_t value_at(const struct go_table *table, struct bytes record, size_t field,
                        uint64_t into) {
    uint64_t offset = number_at(record, field, 4), covered = 0;
    struct bytes stream = skip(table->values, offset);
    for (uint32_t value = UINT32_MAX; offset && stream.size;) {
        uint32_t change = take_varint(&stream);
        if (change == 0 && covered)
            break;
        value += change >> 1 ^ -(change & 1);
        covered += (uint64_t)take_varint(&stream) * table->instruction_unit;
        if (into < covered)
            return (int32_t)value;
    }
    return -1;
}

static uint64_t start_of(const struct go_table *table, uint64_t function) {
    return table->text_start + number_at(table->functions, function * 8, 4);
}

bool go_table_find(const struct go_table *table, uint64_t address, struct go_position *position) {
    uint64_t low = 0, high = table->function_count;
    if (address < start_of(table, low) || address >= start_of(table, high))
        return false;
    while (high - low > 1) {
        uint64_t middle = low + (high - low) / 2;
        *(start_of(table, middle) <= address ? &low : &high) = middle;
    }
    struct bytes record = skip(table->functions, number_at(table->functions, low * 8 + 4, 4));
    uint64_t into = address - start_of(table, low);
    *position = (struct go_position){
        .function = text_at(table->names, number_at(record, NAME, 4)),
        .function_start = start_of(table, low),
        .frame_size = value_at(table, record, FRAME_SIZES, into),
    };
    if (position->frame_size < 0 || !position->function)
        return false; // padding, or C code
    int32_t file = value_at(table, record, FILES, into),
            line = value_at(table, record, LINES, into);
    if (file >= 0 && line > 0) {
        uint64_t slot = number_at(record, UNIT, 4) + (uint64_t)file;
        position->file = text_at(table->files, number_at(table->units, slot * 4, 4));
        position->line = (uint32_t)line;
    }
    // Only the new thread switches stacks in clone, and its own stack ends before it gets there.
    if (number_at(record, table->flags_offset, 1) & (TOP_FRAME | SWITCHES_STACKS) &&
        strcmp(position->function, "runtime.clone") != 0)
        position->frame_size = -1;
    return true;
}
