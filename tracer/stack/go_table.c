#include "tracer/stack/go_table.h"

#include <string.h>

struct go_layout {
    uint32_t magic;
    uint8_t flags; // offset in a function's record, whose lists follow three bytes later
    uint8_t function_data_word;                     // in the runtime's description of the module
    uint8_t inlined_size, inlined_name, inlined_at; // size of an inlined call, and offsets in it
};

static const struct go_layout layouts[] = {
    {0xfffffff0, 37, 38, 20, 12, 16}, // Go 1.18
    {0xfffffff1, 41, 40, 16, 4, 8},   // Go 1.20
};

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
enum { NAME = 4, FRAME_SIZES = 16, FILES = 20, LINES = 24, STREAM_COUNT = 28, UNIT = 32 };
// Places in its list of streams and in its list of data.
enum { INLINED_STREAM = 2, INLINED_CALLS = 3 };
enum { TOP_FRAME = 1 << 0, SWITCHES_STACKS = 1 << 1 };

// Reads past the end give nothing, zero or null.
static struct bytes skip(struct bytes bytes, uint64_t count) {
    return count < bytes.size ? (struct bytes){bytes.data + count, bytes.size - count}
                              : (struct bytes){};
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
    return bytes.size && memchr(bytes.data, 0, bytes.size) ? (const char *)bytes.data : nullptr;
}

// The module's description has no symbol, but it begins with pointers to the table and its names.
static struct bytes find_function_data(const struct image *image, uint64_t table_address,
                                       uint64_t names_offset, const struct go_layout *layout) {
    GElf_Shdr section;
    if (!image_find_section(image, ".go.module", &section) && // from Go 1.26
        !image_find_section(image, ".noptrdata", &section))
        return (struct bytes){};
    struct bytes data = image_bytes_at(image, section.sh_addr);
    size_t word = image->word_size;
    for (size_t at = 0; at < data.size; at += word)
        if (number_at(data, at, word) == table_address &&
            number_at(data, at + word, word) == table_address + names_offset)
            return image_bytes_at(image,
                                  number_at(data, at + layout->function_data_word * word, word));
    return (struct bytes){};
}

void go_table_load(struct go_table *table, const struct image *image) {
    GElf_Shdr section;
    if (!image_find_section(image, ".gopclntab", &section) &&
        !image_find_section(image, ".data.rel.ro.gopclntab", &section))
        return;
    struct bytes all = image_bytes_at(image, section.sh_addr);
    uint64_t magic = number_at(all, 0, 4), words[HEADER_WORDS];
    const struct go_layout *layout = nullptr;
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (layouts[i].magic == magic)
            layout = &layouts[i];
    if (!layout)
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
        .function_data = find_function_data(image, section.sh_addr, words[NAMES_OFFSET], layout),
        .layout = layout,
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

static void find_inlined(const struct go_table *table, struct bytes record, uint64_t into,
                         struct go_position *position) {
    const struct go_layout *layout = table->layout;
    uint64_t streams = layout->flags + 3, stream_count = number_at(record, STREAM_COUNT, 4);
    if (stream_count <= INLINED_STREAM || number_at(record, streams - 1, 1) <= INLINED_CALLS)
        return;
    int32_t index = value_at(table, record, streams + 4 * INLINED_STREAM, into);
    uint64_t calls = number_at(record, streams + 4 * (stream_count + INLINED_CALLS), 4);
    struct bytes call = skip(table->function_data, calls + (uint64_t)index * layout->inlined_size);
    const char *name = text_at(table->names, number_at(call, layout->inlined_name, 4));
    if (index < 0 || !call.size || !name)
        return;
    position->function = name;
    position->inlined_at = position->function_start + number_at(call, layout->inlined_at, 4);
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
    if (number_at(record, table->layout->flags, 1) & (TOP_FRAME | SWITCHES_STACKS) &&
        strcmp(position->function, "runtime.clone") != 0)
        position->frame_size = -1;
    find_inlined(table, record, into, position);
    return true;
}
