// Answers the shell scripts in packaging/completions, from the tables that parsing uses.
#pragma once

#include "base/buffer.h"

// `words` are the arguments up to the cursor, at least one. The first line of the answer is one of:
//
//   command N      word N, counted from 0, starts the traced command
//   files PREFIX   what follows PREFIX in the last word is a file; likewise `pids` and `users`
//   words PREFIX   each further line may follow PREFIX, and may end in a tab and a description
struct buffer completion_text(char *const *words);
