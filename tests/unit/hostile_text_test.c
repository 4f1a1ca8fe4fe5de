// Whatever the program's strings and memory hold, the text is harmless and the JSON is whole.
#include "base/alloc.h"
#include "output/json_writer.h"
#include "output/text.h"
#include "syscalls/capture.h"

#include <jansson.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

static uint64_t seed = 1;

static uint64_t next_random(void) {
    seed ^= seed << 13;
    seed ^= seed >> 7;
    return seed ^= seed << 17;
}

// Mostly plain, so that an awkward byte meets every position of the fast paths.
static const char *fill_hostile(char *text, size_t size) {
    static const char *const pieces[] = {"\033[2J",
                                         "\x9b",
                                         "\xc2\x9b",
                                         "\"",
                                         "\\",
                                         "\n",
                                         "\x7f",
                                         "<",
                                         ">",
                                         "\xc3\xa9",
                                         "\xed\xa0\x80",
                                         "\xc0\x80",
                                         "\xe2\x80",
                                         "\r",
                                         "\xf0\x9f\x98\x80",
                                         "\xf4\x90\x80\x80",
                                         "\xe2\x80\xae"};
    size_t length = next_random() % size;
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(next_random() % 64 ? 'a' + next_random() % 26 : 1 + next_random() % 255);
    for (uint64_t left = length ? next_random() % 3 : 0; left; left--) {
        const char *piece = pieces[next_random() % COUNT_OF(pieces)];
        size_t at = next_random() % length;
        memcpy(text + at, piece, MIN(strlen(piece), length - at));
    }
    text[length] = '\0';
    return text;
}

static json_t *parse(const char *text, size_t length) {
    json_error_t error;
    json_t *value =
        json_loadb(text, length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL | JSON_DECODE_ANY, &error);
    if (!value)
        fail_msg("%s in %.*s", error.text, (int)length, text);
    return value;
}

static void append_from_base64(struct buffer *out, const char *text) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    assert_int_equal(strlen(text) % 4, 0);
    for (uint32_t bits = 0, count = 0; *text && *text != '='; text++) {
        bits = bits << 6 | (uint32_t)(strchr(alphabet, *text) - alphabet);
        count += 6;
        if (count >= 8)
            buffer_append_char(out, (char)(bits >> (count -= 8)));
    }
}

static void strings_come_back_as_they_were(void **) {
    for (int round = 0; round < 50000; round++) {
        char text[24];
        AUTO_BUFFER struct buffer out = {};
        AUTO_BUFFER struct buffer back = {};
        json_text(&(struct json_writer){.out = &out}, nullptr, fill_hostile(text, sizeof text));
        assert_null(strpbrk(buffer_text(&out), "<>"));
        json_t *value = parse(out.data, out.length);
        json_t *as_utf8 = json_string(text);
        assert_int_equal(json_is_string(value), as_utf8 != nullptr);
        if (as_utf8)
            buffer_append_text(&back, json_string_value(value));
        else
            append_from_base64(&back, json_string_value(json_object_get(value, "base64")));
        assert_string_equal(buffer_text(&back), text);
        json_decref(value);
        json_decref(as_utf8);
    }
}

static void integers_are_strings_where_a_double_would_round(void **) {
    AUTO_BUFFER struct buffer out = {};
    struct json_writer json = {.out = &out};
    json_signed(&json, nullptr, 1 - (INT64_C(1) << 53));
    json_signed(&json, nullptr, INT64_C(1) << 53);
    json_signed(&json, nullptr, INT64_MIN);
    json_unsigned(&json, nullptr, UINT64_MAX);
    json_seconds(&json, nullptr, 10 * NS_PER_S + 20304);
    assert_string_equal(buffer_text(&out),
                        "-9007199254740991,\"9007199254740992\",\"-9223372036854775808\","
                        "\"18446744073709551615\",10.000020304");
}

enum { MEMORY_START = 0x10000, MEMORY_SIZE = 4096, ROUNDS = 6000 };

static char memory[MEMORY_SIZE];

static size_t read_memory(const struct live_memory *, uint64_t address, void *into, size_t size) {
    uint64_t offset = address - MEMORY_START;
    if (offset >= MEMORY_SIZE)
        return 0;
    size = MIN(size, MEMORY_SIZE - offset);
    memcpy(into, memory + offset, size);
    return size;
}

static uint64_t plausible_word(void) {
    uint64_t choice = next_random() % 8;
    if (choice < 4)
        return MEMORY_START + next_random() % (MEMORY_SIZE / 8) * 8;
    return choice < 7 ? next_random() % (choice == 4 ? 128 : 4) : next_random();
}

static void fill_memory(void) {
    for (size_t at = 0; at < MEMORY_SIZE; at += sizeof(uint64_t))
        memcpy(memory + at, &(uint64_t){plausible_word()}, sizeof(uint64_t));
    for (size_t at = 0; at < MEMORY_SIZE; at += 128)
        fill_hostile(memory + at, 64);
}

static void send_hostile_call(struct sink *sink, struct task *task, uint32_t round) {
    char texts[5][40];
    fill_memory();
    fill_hostile(task->name, sizeof task->name);
    const struct file file = {.kind = next_random() % (FILE_SOCKET + 1),
                              .path = fill_hostile(texts[0], sizeof *texts),
                              .endpoint =
                                  round % 3 ? nullptr : fill_hostile(texts[4], sizeof *texts)};
    const struct descriptor descriptors[] = {{0, &file}, {1, &file}, {2, &file}, {3, &file}};
    const struct source_frame frame = {fill_hostile(texts[1], sizeof *texts),
                                       fill_hostile(texts[2], sizeof *texts), 1};
    const struct location location = {
        .object = fill_hostile(texts[3], sizeof *texts), .frame_count = 1, .frames = &frame};
    const struct stack stack = {round, 1, false, (const struct location *[]){&location}};
    struct identities identities = {.count = 1, .pids = {{.pid = 2, .outer = 9}}};
    fill_hostile(identities.pids[0].name, TASK_NAME_SIZE);

    struct call call = {.task = task,
                        .abi = next_random() % 4 ? ABI_64 : ABI_32,
                        .outcome = next_random() % 16 ? CALL_RETURNED : CALL_UNFINISHED,
                        .number = round % 470,
                        .result = (int64_t)(next_random() % 40) - 4,
                        .stack = &stack,
                        .identities = &identities};
    call.syscall = syscall_by_number(call.abi, call.number);
    for (size_t i = 0; i < SYSCALL_MAX_ARGS; i++)
        call.args[i] = plausible_word() & (call.abi == ABI_32 ? UINT32_MAX : UINT64_MAX);
    const struct detail detail = {.memory = true, .unabbreviated = true, .string_limit = 32};
    struct buffer snapshots[PHASE_COUNT] = {{0}};
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        capture_call(&call, phase, &detail, &(struct live_memory){read_memory, MEMORY_START},
                     &snapshots[phase]);
        call.descriptors[phase] = (struct descriptor_list){descriptors, COUNT_OF(descriptors)};
    }
    sink_send(sink, &(struct event){EVENT_CALL, .task = task, .call = &call});
    buffer_free(&snapshots[PHASE_ENTRY]);
    buffer_free(&snapshots[PHASE_EXIT]);
}

// All that the sink writes for the calls, which must be printable ASCII in lines.
static char *trace_hostile_calls(struct text_options options) {
    options.style.decoding.string_limit = 32;
    options.style.descriptors = UINT8_MAX;
    options.style.identities = UINT8_MAX;
    options.stacks = options.dumps = options.dumped_reads.inverted =
        options.dumped_writes.inverted = true;
    options.pids = PID_ALWAYS;
    AUTO_CLOSE int fd = memfd_create("trace", 0);
    struct sink *sink = text_open(&options, (struct text_destination){dup(fd), "trace", false});
    struct task task = {.tid = 7, .pid = 7};
    const struct run run = {};
    sink_send(sink, &(struct event){EVENT_RUN_START, .run = &run});
    sink_send(sink, &(struct event){EVENT_TASK_START, .task = &task});
    for (uint32_t round = 0; round < ROUNDS; round++)
        send_hostile_call(sink, &task, round);
    assert_true(sink->close(sink));

    size_t size = (size_t)lseek(fd, 0, SEEK_END);
    char *text = xcalloc(size + 1, 1);
    assert_int_equal(pread(fd, text, size, 0), size);
    for (size_t i = 0; i < size; i++)
        if (text[i] != '\n' && (text[i] < ' ' || text[i] > '~'))
            fail_msg("byte %#x after %.60s", text[i] & 0xff, text + i - MIN(i, 60));
    return text;
}

static void text_holds_no_control_character_and_no_forged_line(void **) {
    for (enum hex_style hex = HEX_NEVER; hex <= HEX_ALL_STRINGS; hex++) {
        AUTO_FREE char *text = trace_hostile_calls((struct text_options){
            .style = {.hex = hex, .constants = hex % 3}, .quiet = QUIET_PERSONALITY});
        size_t calls = 0;
        for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
            calls += line[0] == '7';
            assert_true(line[0] == '7' ? line[1] == '<'
                                       : line[0] == ' ' && strchr(">|*=", line[1]));
        }
        assert_int_equal(calls, ROUNDS);
    }
}

static void each_call_is_one_line_of_json(void **) {
    for (int whole = 0; whole < 2; whole++) {
        struct text_options options = {.json = true};
        if (whole)
            syscall_set_fill(&options.unabbreviated);
        AUTO_FREE char *text = trace_hostile_calls(options);
        size_t calls = 0;
        for (const char *line = text; *line; line = strchr(line, '\n') + 1, calls++)
            json_decref(parse(line, strcspn(line, "\n")));
        assert_int_equal(calls, ROUNDS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_come_back_as_they_were),
        cmocka_unit_test(integers_are_strings_where_a_double_would_round),
        cmocka_unit_test(text_holds_no_control_character_and_no_forged_line),
        cmocka_unit_test(each_call_is_one_line_of_json),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
