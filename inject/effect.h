// What a rule that fires does to one call.
#pragma once

#include "inject/rule.h"

// Adds the rule's effect to `fault`, over any that conflicts. `draw` is a random number. False if
// the rule can do nothing to this call.
bool effect_apply(const struct inject_rule *rule, const struct call *call, uint64_t draw,
                  struct fault *fault);
