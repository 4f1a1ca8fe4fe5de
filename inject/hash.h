// Hashes that are the same in every run, for names and repeatable draws.
#pragma once

#include "base/common.h"

// SplitMix64's finaliser, over both values.
static inline uint64_t hash_pair(uint64_t first, uint64_t second) {
    uint64_t bits = (first ^ first >> 29) * UINT64_C(0x9e3779b97f4a7c15) + second + 1;
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint8_t)bytes[i]) * UINT64_C(0x100000001b3);
    return hash_pair(hash, length);
}
