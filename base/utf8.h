#pragma once

#include "base/common.h"

constexpr int32_t NOT_UTF8 = -1;

// Steps over a character of several bytes. Overlong forms and surrogates are NOT_UTF8.
int32_t utf8_take(const uint8_t **input, const uint8_t *end);
