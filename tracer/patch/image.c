#include "tracer/patch/image.h"

#include "syscalls/capture.h"

alignas(struct recorder_labels) const unsigned char recorder_code[] = {
#embed "recorder.bin"
};

size_t image_code_size(void) {
    return sizeof recorder_code;
}

static enum route_action choose_action(const struct tracer *tracer, const struct call_watch *call,
                                       enum syscall_id id) {
    if (call->unrecordable)
        return ROUTE_DECLINE;
    if (call->tracked)
        return ROUTE_RECORD;
    // A call that would not stop anyway is quickest from the stub: the kernel caches that verdict.
    bool would_stop =
        !tracer->has_filter || call->ordered || call->protects || watch_has_rule(tracer->watch, id);
    return would_stop ? ROUTE_PASS : ROUTE_DECLINE;
}

static uint8_t choose_flags(const struct tracer *tracer, const struct call_watch *call,
                            enum syscall_id id) {
    bool stack = tracer->config->detail.stacks && (call->reported || call->injected);
    return (call->injected ? ROUTE_RATIONED : 0) | (stack ? ROUTE_STACK : 0) |
           (call->descriptors == WATCH_RESULT_FACTS ? ROUTE_RESULT_FACTS : 0) |
           (call->descriptors == WATCH_FIRST_FACTS ? ROUTE_FIRST_FACTS : 0) |
           (call->ordered ? ROUTE_WRITES : 0) | (call->protects ? ROUTE_PROTECTS : 0) |
           (call->timed_wait ? ROUTE_TIMED_WAIT : 0) |
           (id == SYSCALL_rt_sigaction ? ROUTE_SETS_ACTION : 0);
}

static void add_plan(struct buffer *plans, const struct capture_plan *plan) {
    buffer_append(plans, plan, plan_size(plan));
}

static void add_plans(const struct tracer *tracer, const struct syscall *syscall,
                      const struct call_watch *call, struct buffer *into) {
    for (size_t i = 0; i < tracer->watch->rule_count; i++) {
        const struct stop_rule *rule = tracer->watch->rules[i];
        if (rule->id == syscall->id)
            add_plan(into, &(struct capture_plan){.mask = rule->mask,
                                                  .value = rule->value,
                                                  .selector_arg = rule->arg,
                                                  .needs_tracer = true});
    }
    struct detail detail = tracer->config->detail;
    if (!call->reported && !call->injected)
        detail = (struct detail){.files = call->descriptors != WATCH_NOT};
    struct capture_plan plans[CAPTURE_MAX_PLANS];
    size_t count = capture_plans(syscall, &detail, plans);
    for (size_t i = 0; i < count; i++)
        add_plan(into, &plans[i]);
}

const struct buffer *image_get(struct tracer *tracer) {
    struct buffer *image = &tracer->fast.image;
    if (image->length)
        return image;
    const struct watch *watch = tracer->watch;
    struct recorder_config config = {
        .trace_device = watch->trace_device,
        .trace_inode = watch->trace_inode,
        .trace_is_terminal = watch->trace_is_terminal,
        .files = tracer->config->detail.files,
        .omits_modes = tracer->config->ignores_file_kinds,
        .endpoints = tracer->config->detail.endpoints,
        .omits_args = tracer->config->only_counts,
        .dispatches = !tracer->has_filter,
    };
    AUTO_BUFFER struct buffer plans = {};
    for (uint64_t number = 0; number < SYSCALL_NUMBER_LIMIT; number++) {
        const struct syscall *syscall = syscall_by_number(ABI_64, number);
        const struct call_watch *call = watch_lookup(watch, ABI_64, number);
        config.routes[number] = (struct route){
            choose_action(tracer, call, syscall->id), choose_flags(tracer, call, syscall->id),
            syscall->transfer.target_arg, (uint32_t)plans.length};
        if (config.routes[number].action != ROUTE_DECLINE)
            add_plans(tracer, syscall, call, &plans);
    }

    const size_t code_room = CONFIG_BASE - RECORDER_BASE;
    memset(buffer_reserve(image, code_room), 0, code_room);
    buffer_append(image, recorder_code, image_code_size());
    image->length = code_room;
    buffer_append(image, &config, offsetof(struct recorder_config, plans));
    buffer_append(image, plans.data, plans.length);
    return image;
}
