// Walks a stack by the recorder's rules, and when they do not suffice, again with every register.
#include "tracer/stack/code_map.h"
#include "tracer/stack/memory.h"

#include <dwarf.h>
#include <libunwind-x86_64.h>

enum { I386_CODE_SEGMENT = 0x23, I386_ESP = 4, I386_EBP = 5 };
enum { REGISTER_COUNT = UNW_X86_64_RIP + 1, READS_PER_STEP = 1 << 18 };

// libunwind exports this for unwinders that find the tables themselves, but does not declare it.
int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t space, unw_word_t address,
                                       unw_dyn_info_t *table, unw_proc_info_t *procedure,
                                       int need_unwind_info, void *context);

struct walk {
    struct code_map *map;
    pid_t tid;
    uint8_t word_size;
    uint64_t registers[REGISTER_COUNT];
    unw_dyn_info_t table; // for the step under way
    uint32_t reads_left;  // a garbage expression can loop
    struct memory memory;
};

int stack_pointer_register(uint8_t word_size) {
    return word_size == 8 ? UNW_X86_64_RSP : I386_ESP;
}

int frame_pointer_register(uint8_t word_size) {
    return word_size == 8 ? UNW_X86_64_RBP : I386_EBP;
}

static bool read_word(void *context, uint64_t address, uint64_t *word) {
    struct walk *walk = context;
    *word = 0;
    return memory_read(&walk->memory, address, word, walk->word_size);
}

static int find_procedure(unw_addr_space_t space, unw_word_t address, unw_proc_info_t *procedure,
                          int need_unwind_info, void *context) {
    struct walk *walk = context;
    return UNW_OBJ(dwarf_search_unwind_table)(space, address, &walk->table, procedure,
                                              need_unwind_info, context);
}

static void release_procedure(unw_addr_space_t, unw_proc_info_t *, void *) {}

static int find_registered_code(unw_addr_space_t, unw_word_t *list, void *) {
    *list = 0;
    return -UNW_ENOINFO;
}

static int access_memory(unw_addr_space_t, unw_word_t address, unw_word_t *word, int writing,
                         void *context) {
    struct walk *walk = context;
    if (writing || walk->reads_left == 0)
        return -UNW_EINVAL;
    walk->reads_left--;
    return read_word(walk, address, word) ? 0 : -UNW_EINVAL;
}

static int access_register(unw_addr_space_t, unw_regnum_t number, unw_word_t *value, int writing,
                           void *context) {
    const struct walk *walk = context;
    if (writing || number < 0 || number >= REGISTER_COUNT)
        return -UNW_EBADREG;
    *value = walk->registers[number];
    return 0;
}

static int access_float_register(unw_addr_space_t, unw_regnum_t, unw_fpreg_t *value, int, void *) {
    *value = 0;
    return -UNW_EBADREG;
}

// It caches nothing, so one serves every process.
static unw_addr_space_t address_space(void) {
    static unw_addr_space_t space;
    if (!space) {
        unw_accessors_t accessors = {.find_proc_info = find_procedure,
                                     .put_unwind_info = release_procedure,
                                     .get_dyn_info_list_addr = find_registered_code,
                                     .access_mem = access_memory,
                                     .access_reg = access_register,
                                     .access_fpreg = access_float_register};
        space = unw_create_addr_space(&accessors, 0);
        if (space)
            unw_set_caching_policy(space, UNW_CACHE_NONE);
    }
    return space;
}

static bool find_table(struct walk *walk, uint64_t address) {
    struct {
        uint8_t version, frame_encoding, count_encoding, table_encoding;
        uint32_t frame, count;
    } header;
    uint64_t start;
    if (!site_distance_to_frame_index(code_map_site(walk->map, walk->tid, address), &start))
        return false;
    start += address & ~STACK_INTERRUPTED;
    if (!memory_read(&walk->memory, start, &header, sizeof header) ||
        header.count_encoding != DW_EH_PE_udata4 ||
        header.table_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
        return false;
    walk->table = (unw_dyn_info_t){
        .end_ip = UINT64_MAX,
        .format = UNW_INFO_FORMAT_REMOTE_TABLE,
        .u.rti = {.segbase = start, .table_data = start + sizeof header, .table_len = header.count},
    };
    return true;
}

static bool step_with_libunwind(struct walk *walk, uint64_t address) {
    // A new cursor takes its address to be exact.
    walk->registers[UNW_X86_64_RIP] =
        address & STACK_INTERRUPTED ? address - STACK_INTERRUPTED : address - 1;
    walk->reads_left = READS_PER_STEP;
    unw_cursor_t cursor;
    if (!address_space() || unw_init_remote(&cursor, address_space(), walk) < 0 ||
        unw_step(&cursor) < 0)
        return false;
    uint64_t caller[REGISTER_COUNT];
    for (int i = 0; i < REGISTER_COUNT; i++)
        if (unw_get_reg(&cursor, i, &caller[i]) < 0)
            caller[i] = 0;
    memcpy(walk->registers, caller, sizeof caller);
    return true;
}

static bool evaluate(struct walk *walk, struct recipe recipe, uint64_t cfa, uint64_t *value) {
    const uint64_t origins[] = {[ORIGIN_STACK_POINTER] = walk->registers[UNW_X86_64_RSP],
                                [ORIGIN_FRAME_POINTER] = walk->registers[UNW_X86_64_RBP],
                                [ORIGIN_CFA] = cfa};
    *value = origins[recipe.origin] + (uint64_t)recipe.offset;
    return recipe.origin != ORIGIN_UNKNOWN && (!recipe.load || read_word(walk, *value, value));
}

static bool step_with_recipes(struct walk *walk, const struct step *step) {
    uint64_t cfa, stack_pointer, frame_pointer;
    if (!evaluate(walk, step->cfa, 0, &cfa) ||
        !evaluate(walk, step->stack_pointer, cfa, &stack_pointer) ||
        !evaluate(walk, step->return_address, cfa, &walk->registers[UNW_X86_64_RIP]))
        return false;
    bool known = evaluate(walk, step->frame_pointer, cfa, &frame_pointer);
    walk->registers[UNW_X86_64_RBP] = known ? frame_pointer : 0;
    walk->registers[UNW_X86_64_RSP] = stack_pointer;
    return true;
}

// Gives the caller's address, or 0.
static uint64_t step_with_registers(struct walk *walk, uint64_t address, bool innermost) {
    struct step step = code_map_step(walk->map, walk->tid, address, walk->word_size);
    uint64_t before = walk->registers[UNW_X86_64_RSP];
    if (step.outermost)
        return 0;
    bool by_table = step.from_table && walk->word_size == 8 && find_table(walk, address);
    if (!(by_table ? step_with_libunwind(walk, address) : step_with_recipes(walk, &step)))
        return 0;
    uint64_t after = walk->registers[UNW_X86_64_RSP], caller = walk->registers[UNW_X86_64_RIP];
    if (step.signal_frame) // the handler may have had a stack of its own
        return caller | STACK_INTERRUPTED;
    // vfork keeps its return address in a register, and so has no frame at all.
    return after > before || (after == before && innermost) ? caller : 0;
}

static bool walk_by_rules(struct walk *walk, uint64_t address, struct raw_stack *stack) {
    struct unwind_frame frame = {address, walk->registers[UNW_X86_64_RSP],
                                 walk->registers[UNW_X86_64_RBP]};
    enum unwind_result result = UNWIND_MOVED;
    for (stack->depth = 0; result == UNWIND_MOVED && stack->depth < STACK_MAX_DEPTH;) {
        stack->addresses[stack->depth++] = frame.address;
        result =
            unwind_step(stack_rule(walk->map, walk->tid, frame.address), &frame, read_word, walk);
    }
    return result != UNWIND_STUCK;
}

// Skipping a call clears its number, so the code has the last word.
static bool is_in_call(struct walk *walk, const struct user_regs_struct *registers) {
    enum { SYSCALL = 0x050f, INT_80 = 0x80cd };
    uint16_t before;
    return (int32_t)registers->orig_rax >= 0 ||
           (memory_read(&walk->memory, registers->rip - sizeof before, &before, sizeof before) &&
            (before == SYSCALL || before == INT_80));
}

void stack_unwind(struct code_map *map, pid_t tid, int memory_fd,
                  const struct user_regs_struct *registers, struct raw_stack *stack) {
    struct walk walk; // too large to clear
    walk.map = map;
    walk.tid = tid;
    walk.word_size = registers->cs == I386_CODE_SEGMENT ? 4 : 8;
    const uint64_t in_dwarf_order[REGISTER_COUNT] = {
        registers->rax, registers->rdx, registers->rcx, registers->rbx, registers->rsi,
        registers->rdi, registers->rbp, registers->rsp, registers->r8,  registers->r9,
        registers->r10, registers->r11, registers->r12, registers->r13, registers->r14,
        registers->r15, registers->rip};
    memcpy(walk.registers, in_dwarf_order, sizeof in_dwarf_order);
    memory_begin(&walk.memory, memory_fd);
    uint64_t address = registers->rip | (is_in_call(&walk, registers) ? 0 : STACK_INTERRUPTED);
    if (walk.word_size == 8 && walk_by_rules(&walk, address, stack))
        return;
    stack->depth = 0;
    do {
        stack->addresses[stack->depth++] = address;
        address = step_with_registers(&walk, address, stack->depth == 1);
    } while (address && stack->depth < STACK_MAX_DEPTH);
}
