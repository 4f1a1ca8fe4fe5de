// Orders numbered things by a figure.
#pragma once

#include "base/common.h"

// A heap array of the numbers below `count`, by falling score, and rising number where those tie.
uint32_t *rank_by_score(const uint64_t *scores, uint32_t count);
