// Two rings that the program has filled with whatever it likes, read through to descriptors and
// text.
#include "base/alloc.h"
#include "tests/fuzz/printing.h"
#include "tracer/patch/image.h"
#include "tracer/patch/rings.h"
#include "tracer/patch/slots.h"

enum { THREADS = 2, NO_SUCH_TID = 0x3fffff00 };

struct input {
    uint16_t progress[THREADS];
    uint32_t start; // where in the ring reading begins
};

static void consume(struct sink *, const struct event *event) {
    if (event->kind == EVENT_CALL)
        print_call(event->call,
                   &(struct text_style){.decoding.string_limit = 32, .descriptors = SHOW_PATH});
}

static struct sink sink = {.consume = consume};
static struct tracer_config config = {
    .detail = {.memory = true, .string_limit = 32, .paths = true, .files = true, .endpoints = true},
    .ordered_fd = -1,
};
static struct tracer tracer = {.config = &config, .sink = &sink, .explained = UINT32_MAX};
static bool slots_taken[THREADS];
static struct arena arena = {.slots_taken = slots_taken, .slot_count = THREADS};

int LLVMFuzzerInitialize(int *, char ***) {
    syscall_set_fill(&config.calls);
    tracer.watch = watch_new(&config, ENGINE_PATCH, false);
    arena.memory =
        memset(aligned_alloc(RECORDER_PAGE, slot_offset(THREADS)), 0, slot_offset(THREADS));
    image_get(&tracer);
    ticks_start(&tracer.fast.clock);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct input input;
    if (size < sizeof input || size > RECORD_MAX_SIZE)
        return -1;
    memcpy(&input, data, sizeof input);
    size_t share = (size - sizeof input) / THREADS;
    struct space space = {.patches.arena = &arena};
    struct thread threads[THREADS] = {};
    tracer.files = file_store_new(&sink, &config.detail);
    for (size_t i = 0; i < THREADS; i++) {
        struct thread *thread = &threads[i];
        *thread = (struct thread){.tracer = &tracer, .space = &space, .task.tid = NO_SUCH_TID};
        thread->call = (struct call){.task = &thread->task, .outcome = CALL_UNFINISHED};
        thread->descriptors = descriptors_read(tracer.files, NO_SUCH_TID);
        slot_acquire(thread);
        struct recorder_thread *slot = slot_of(thread);
        slot->consumed = thread->recorder.consumed = input.start & ~7U;
        slot->progress = slot->consumed + input.progress[i];
        memcpy(record_at(slot, slot->consumed), data + sizeof input + i * share, share);
    }
    rings_drain(&tracer);
    for (size_t i = 0; i < THREADS; i++) {
        ring_finish(&threads[i]);
        memset(record_at(slot_of(&threads[i]), input.start), 0, share);
        slot_release(&threads[i]);
        descriptors_free(threads[i].descriptors);
        for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
            buffer_free(&threads[i].memory[phase]);
    }
    file_store_free(tracer.files);
    free(tracer.fast.recording);
    tracer.fast.recording = nullptr;
    return 0;
}
