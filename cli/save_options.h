// The options of saved traces and exports.
#pragma once

#include "cli/options.h"

bool settle_saving(struct settings *settings, struct error *error);
