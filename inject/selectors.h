// Which calls a rule counts: `path=`, `fd=`, `comm=`, `caller=`, `flags=` and `site=`.
#pragma once

#include "inject/family.h"
#include "syscalls/targets.h"

// A call must pass all that are given. Zero-initialised, every call passes.
struct selectors {
    struct targets paths, descriptors;
    enum family side; // which end of a copy the two above look at; FAMILY_NONE: either
    char *comm;
    char *caller;
    uint32_t caller_line; // if not 0, `caller` is a source file
    char **flags;
    size_t flag_count;
    uint64_t site; // 0: any
};

// A pattern that starts with "./" or "../" starts at the working directory.
void selectors_add_path(struct selectors *selectors, const char *pattern);
void selectors_set_caller(struct selectors *selectors, const char *text);
void selectors_free(struct selectors *selectors);

// Names a call stack by its files and offsets, so the same in every run of one build. Never 0.
uint64_t stack_site(const struct stack *stack);
enum { SITE_DIGITS = 12 }; // in hexadecimal

// Applies selectors to the calls of one run.
struct selector_matcher {
    const struct selectors *selectors;
    struct target_matcher paths, descriptors;
    DENSE_ARRAY(uint8_t) stack_verdicts; // by stack id
};

struct selector_matcher selector_matcher_for(const struct selectors *selectors);
bool selector_matcher_accepts(struct selector_matcher *matcher, const struct call *call);
void selector_matcher_free(struct selector_matcher *matcher);
