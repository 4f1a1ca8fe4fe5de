#include "tracer/patch/sites.h"

#include "base/alloc.h"
#include "tracer/patch/survey.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE = 4096,
    SEARCH_CHUNK = 32 * 1024,
    MAX_CANDIDATES = 1 << 16, // calls past these stay with the tracer
};

struct function_list {
    struct function *items;
    size_t count;
};

static void add_address(struct function_list *list, uint64_t address) {
    APPEND(list->items, list->count, (struct function){.address = address});
}

static void add_candidates(struct elf_file *file, const struct code_range *code, uint64_t from,
                           uint64_t to, struct function_list *list) {
    uint8_t window[SURVEY_MARGIN + SEARCH_CHUNK + SURVEY_MARGIN];
    uint8_t *chunk = window + SURVEY_MARGIN;
    for (uint64_t done = from; done < to; done += SEARCH_CHUNK) {
        size_t size = MIN(to - done, SEARCH_CHUNK);
        size_t before = MIN(done, SURVEY_MARGIN);
        size_t after = MIN(code->size - done - size, SURVEY_MARGIN);
        memset(window, 0, SURVEY_MARGIN);
        memset(chunk + size, 0, SURVEY_MARGIN);
        if (!elf_file_read(file, code->offset + done - before, chunk - before,
                           before + size + after))
            return;
        for (size_t at = survey_next_candidate(chunk, 0, size); at < size;
             at = survey_next_candidate(chunk, at + 1, size)) {
            if (list->count == MAX_CANDIDATES)
                return;
            add_address(list, code->address + done + at);
        }
    }
}

typedef void surveyor(struct survey *survey, struct elf_file *file,
                      const struct function *function);

// Surveys each function once, by the last of its addresses. Functions that overlap are suspect, so
// only the first counts.
static void survey_each(struct survey *survey, struct elf_file *file, struct function_list list,
                        surveyor *visit) {
    functions_locate(file, list.items, list.count);
    uint64_t done = 0;
    for (size_t i = 0; i < list.count; i++) {
        const struct function *function = &list.items[i];
        if ((i + 1 < list.count && function[1].start == function->start) ||
            function->start < done || function->kind == FUNCTION_OFF_LIMITS)
            continue;
        visit(survey, file, function);
        done = MAX(function->end, function->address + 1);
    }
}

static int by_offset(const void *left, const void *right) {
    uint64_t a = ((const struct jump_slot *)left)->offset;
    uint64_t b = ((const struct jump_slot *)right)->offset;
    return (a > b) - (a < b);
}

static bool in_one_page(uint64_t call_offset, uint64_t jump_offset) {
    uint64_t end = MAX(call_offset + survey_limits.call_size, jump_offset + PATCH_JUMP_SIZE);
    return MIN(call_offset, jump_offset) / PAGE == (end - 1) / PAGE;
}

// Two surveys may have found the same padding, and cut it up differently.
static bool is_free(const struct survey *survey, size_t index) {
    const struct jump_slot *slots = survey->slots;
    while (index > 0 && slots[index].offset == slots[index - 1].offset)
        index--;
    uint64_t offset = slots[index].offset;
    while (index > 0 && slots[index - 1].offset + PATCH_JUMP_SIZE > offset)
        index--;
    for (; index < survey->slot_count && slots[index].offset < offset + PATCH_JUMP_SIZE; index++)
        if (slots[index].taken)
            return false;
    return true;
}

static bool has_slot(const struct surveyed_call *call) {
    return call->divertible && call->site.form == PATCH_THROUGH_PADDING;
}

static bool needs_slot(const struct surveyed_call *call) {
    return !has_slot(call) && (!call->divertible || call->bypassed);
}

static bool lacks_slot(const struct surveyed_call *call) {
    return !has_slot(call);
}

// Each call takes the lowest slot in reach, which leaves the most for later ones.
static void assign_slots(struct survey *survey, bool (*wants)(const struct surveyed_call *)) {
    size_t first = 0;
    for (size_t c = 0; c < survey->call_count; c++) {
        struct surveyed_call *call = &survey->calls[c];
        uint64_t offset = call->site.call_offset;
        while (first < survey->slot_count &&
               survey->slots[first].offset + survey_limits.reach_back < offset)
            first++;
        for (size_t s = first; s < survey->slot_count && wants(call); s++) {
            struct jump_slot *slot = &survey->slots[s];
            if (slot->offset > offset + survey_limits.reach_ahead)
                break;
            if (!in_one_page(offset, slot->offset) || !is_free(survey, s))
                continue;
            slot->taken = call->divertible = true;
            call->site = (struct patch_site){.call_offset = offset,
                                             .jump_offset = slot->offset,
                                             .form = PATCH_THROUGH_PADDING,
                                             .number = call->site.number};
            memcpy(call->site.original, slot->original, PATCH_JUMP_SIZE);
        }
    }
}

static void assign_to_needy(struct survey *survey) {
    for (size_t i = 1; i < survey->slot_count; i++)
        if (survey->slots[i].offset < survey->slots[i - 1].offset)
            qsort(survey->slots, survey->slot_count, sizeof *survey->slots, by_offset);
    assign_slots(survey, needs_slot);
}

// Decodes more for the few calls that need it: the rest of their functions, and the neighbours.
static void survey_surroundings(struct survey *survey, struct elf_file *file) {
    enum { STEP = 16 }; // functions are usually aligned at least so
    struct function_list near = {};
    for (size_t i = 0; i < survey->call_count; i++) {
        const struct surveyed_call *call = &survey->calls[i];
        if (!needs_slot(call))
            continue;
        for (uint64_t address = call->address - MIN(call->address, survey_limits.reach_back);
             address < call->address + survey_limits.reach_ahead; address += STEP)
            if ((near.count == 0 || address > near.items[near.count - 1].address) &&
                elf_file_code_at(file, address))
                add_address(&near, address);
    }
    survey_each(survey, file, near, survey_slots);
    free(near.items);
}

static struct patch_sites find_sites(struct elf_file *file, uint64_t start, uint64_t end) {
    struct function_list candidates = {};
    for (size_t i = 0; i < file->code_count; i++) {
        const struct code_range *code = &file->code[i];
        uint64_t from = MAX(start, code->offset);
        uint64_t to = MIN(end, code->offset + code->size);
        if (from < to)
            add_candidates(file, code, from - code->offset, to - code->offset, &candidates);
    }
    struct survey survey = {};
    survey_each(&survey, file, candidates, survey_calls);
    free(candidates.items);

    for (size_t i = 0; i < survey.call_count; i++) {
        struct surveyed_call *call = &survey.calls[i];
        call->divertible &= in_one_page(call->site.call_offset, call->site.jump_offset);
    }
    assign_to_needy(&survey);
    survey_surroundings(&survey, file);
    assign_to_needy(&survey);
    assign_slots(&survey, lacks_slot);

    struct patch_sites sites = {};
    for (size_t i = 0; i < survey.call_count; i++)
        if (survey.calls[i].divertible && survey.calls[i].site.call_offset >= start &&
            survey.calls[i].site.call_offset < end)
            APPEND(sites.items, sites.count, survey.calls[i].site);
    free(survey.calls);
    free(survey.slots);
    return sites;
}

struct patch_sites patch_find_sites(int fd, uint64_t start, uint64_t end) {
    struct elf_file file;
    struct patch_sites sites = {};
    if (elf_file_open(&file, fd, survey_limits.machine))
        sites = find_sites(&file, start, end);
    elf_file_close(&file);
    return sites;
}
