// Any call, with any arguments, over memory that the fuzzer fills.
#include "syscalls/call.h"
#include "syscalls/capture.h"
#include "tests/fuzz/printing.h"

struct input {
    uint16_t number;
    uint8_t abi, style, string_limit;
    int16_t result;
    uint64_t args[SYSCALL_MAX_ARGS];
} __attribute__((packed));

static const uint8_t *bytes;
static size_t byte_count;

// Half of all addresses are readable, so that pointers in the input lead somewhere.
static size_t read_memory(const struct live_memory *, uint64_t address, void *into, size_t size) {
    size_t offset = address % (2 * byte_count);
    size = offset < byte_count ? MIN(size, byte_count - offset) : 0;
    memcpy(into, bytes + MIN(offset, byte_count), size);
    return size;
}

static void ignore_descriptor(void *, int, bool) {}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct input input;
    if (size <= sizeof input)
        return -1;
    memcpy(&input, data, sizeof input);
    bytes = data + sizeof input;
    byte_count = size - sizeof input;

    const struct task task = {.tid = 2, .pid = 2};
    struct call call = {
        .task = &task, .abi = input.abi % ABI_COUNT, .number = input.number % SYSCALL_NUMBER_LIMIT};
    call.syscall = syscall_by_number(call.abi, call.number);
    for (size_t i = 0; i < SYSCALL_MAX_ARGS; i++)
        call.args[i] = call.abi == ABI_32 ? (uint32_t)input.args[i] : input.args[i];
    const struct text_style style = {.decoding.string_limit = input.string_limit,
                                     .constants = input.style % 3,
                                     .decoding.unabbreviated = input.style & 0x10,
                                     .argument_names = input.style & 0x20};
    const struct detail detail = {.memory = true,
                                  .files = true,
                                  .unabbreviated = style.decoding.unabbreviated,
                                  .string_limit = style.decoding.string_limit};
    const struct live_memory memory = {read_memory, input.args[0]};
    AUTO_BUFFER struct buffer entry = {};
    AUTO_BUFFER struct buffer exit = {};
    capture_call(&call, PHASE_ENTRY, &detail, &memory, &entry);
    call.outcome = CALL_RETURNED;
    call.result = input.result;
    capture_call(&call, PHASE_EXIT, &detail, &memory, &exit);

    print_call(&call, &style);
    struct call_path paths[CALL_MAX_PATHS];
    call_paths(&call, paths);
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        call_visit_descriptors(&call, phase, ignore_descriptor, nullptr);
    return 0;
}
