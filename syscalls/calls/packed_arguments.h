// i386's oldest calls take a pointer to their arguments: the first `count` of those of `form`.
#pragma once

#include "syscalls/decoder.h"

void decode_packed_arguments(struct decoder *decoder, const struct syscall *form, size_t count);
void note_packed_arguments(struct decoder *decoder, const struct syscall *form, size_t count);
