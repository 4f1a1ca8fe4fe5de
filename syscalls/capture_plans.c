// Derives from a description what the recorder has to copy.
#include "syscalls/arguments.h"
#include "syscalls/capture.h"
#include "syscalls/types.h"

enum { NO_ARGUMENT = SYSCALL_MAX_ARGS };

// A plan in the making.
struct draft {
    struct capture_plan plan;
    const struct detail *detail;
    uint8_t next_register;
    uint8_t obstacle; // the one pointer that no step can follow, or NO_ARGUMENT
    bool in_command;
};

// Sizes the step. False if none can copy all that the decoder reads.
static bool shape_step(struct capture_step *step, const struct field *field,
                       const struct detail *detail) {
    const struct type *type = field->type;
    uint64_t shown = (uint64_t)detail->string_limit + 1;
    uint64_t limit = INT32_MAX;
    switch (type->kind) {
    case TYPE_POINTER:
        if (type->plan)
            type->plan(step, detail);
        return type->plan && step->shape != CAPTURE_NOTHING;
    case TYPE_PATH:
    case TYPE_STRING:
        step->shape = CAPTURE_STRING;
        step->count = COUNT_ONE;
        limit = type->size ? type->size : shown;
        break;
    case TYPE_BUFFER:
        limit = detail->whole_transfers ? limit : shown;
        break;
    case TYPE_BLOB:
        limit = type->size ? type->size : limit;
        break;
    default:
        step->unit = (uint16_t)(type->size * MAX(field->length, 1));
        if (field->count == COUNT_ONE)
            limit = step->unit;
        else if (!detail->unabbreviated && !type->holds_descriptors &&
                 field->access != ACCESS_WATCHED)
            limit = shown * step->unit;
    }
    step->limit = (uint32_t)MIN(limit, INT32_MAX);
    return !type->follows_pointers;
}

static void add_step(struct draft *draft, struct capture_step step, enum capture_moment moment) {
    step.moment = moment;
    if (draft->plan.step_count < CAPTURE_MAX_STEPS)
        draft->plan.steps[draft->plan.step_count++] = step;
    else
        draft->plan.needs_tracer = true;
}

static void plan_argument(struct draft *draft, const struct field *field, uint8_t index) {
    const struct type *type = field->type;
    struct capture_step step = {.shape = CAPTURE_BYTES,
                                .pointer_arg = index,
                                .count = field->count,
                                .count_arg = field->count_arg,
                                .unit = 1};
    // The recorder looks a new descriptor up only if it is the result.
    bool hides_descriptor = draft->detail->files && (type->options & VALUE_IS_CREATED);
    if (hides_descriptor || !shape_step(&step, field, draft->detail)) {
        draft->plan.needs_tracer |= draft->obstacle != NO_ARGUMENT;
        draft->obstacle = index;
    } else if (field->access == ACCESS_OUT) {
        bool conditional = field->filled && field->count != COUNT_RESULT;
        step.proven = !field->filled && !field->when && !field->unproven && !draft->in_command &&
                      field->count != COUNT_POINTED && step.shape == CAPTURE_BYTES &&
                      type->kind != TYPE_POINTER;
        add_step(draft, step, conditional ? CAPTURE_ON_ANY_EXIT : CAPTURE_ON_SUCCESS);
    } else if (field->access == ACCESS_UPDATED) {
        add_step(draft,
                 (struct capture_step){.shape = CAPTURE_BYTES,
                                       .pointer_arg = index,
                                       .unit = type->size,
                                       .limit = type->size},
                 CAPTURE_ON_ENTRY);
        add_step(draft, step, CAPTURE_ON_SUCCESS);
    } else {
        add_step(draft, step, CAPTURE_ON_ENTRY);
        if (field->access == ACCESS_WATCHED && draft->detail->memory)
            add_step(draft, step, CAPTURE_ON_SUCCESS);
    }
}

static void plan_signature(struct draft *draft, const struct signature *signature) {
    for (const struct field *field = signature->args; field && field->name; field++) {
        uint8_t index = field->position ? field->position - 1 : draft->next_register;
        draft->next_register = index + 1;
        if (field_is_wanted(field, draft->detail))
            plan_argument(draft, field, index);
    }
    draft->plan.returns_descriptor = signature->result == &type_new_fd;
}

static struct capture_plan plan_command(struct draft draft, const struct signature *signature) {
    const struct detail *detail = draft.detail;
    draft.in_command = true;
    plan_signature(&draft, signature);
    // A plan has one selector, and the command has taken it.
    bool nested = signature->commands && (detail->memory || detail->paths || detail->files);
    draft.plan.needs_tracer |= nested || draft.obstacle != NO_ARGUMENT;
    return draft.plan;
}

static bool copies_nothing_more(const struct capture_plan *plan, const struct draft *common) {
    return plan->step_count == common->plan.step_count && !plan->needs_tracer &&
           !plan->returns_descriptor;
}

static size_t plan_commands(const struct draft *common, const struct commands *commands,
                            struct capture_plan *plans) {
    struct capture_plan other = plan_command(*common, &commands->signature);
    size_t count = 0;
    for (const struct commands *table = commands; table; table = table->more) {
        for (const struct command *command = table->list; command->name; command++) {
            struct capture_plan plan = plan_command(*common, &command->signature);
            if (copies_nothing_more(&plan, common) && copies_nothing_more(&other, common))
                continue;
            if (count == CAPTURE_MAX_PLANS - 1) {
                other.needs_tracer = true;
                break;
            }
            plan.selector_arg = commands->selector;
            plan.mask = commands_mask(commands);
            plan.value = command->value;
            plans[count++] = plan;
        }
    }
    plans[count++] = other;
    return count;
}

size_t capture_plans(const struct syscall *syscall, const struct detail *detail,
                     struct capture_plan plans[CAPTURE_MAX_PLANS]) {
    const struct signature *signature = syscall_signature(syscall, ABI_64);
    struct draft draft = {.detail = detail, .obstacle = NO_ARGUMENT};
    plan_signature(&draft, signature);
    if (signature->commands)
        return plan_commands(&draft, signature->commands, plans);
    plans[0] = draft.plan;
    if (draft.obstacle == NO_ARGUMENT || draft.plan.needs_tracer)
        return 1;
    // A pointer that is null is no obstacle.
    plans[0].selector_arg = draft.obstacle;
    plans[0].mask = UINT32_MAX;
    plans[1] = draft.plan;
    plans[1].needs_tracer = true;
    return 2;
}
