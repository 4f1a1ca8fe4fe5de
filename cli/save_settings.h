// What the command line says about saved traces and exports.
#pragma once

#include "base/common.h"

struct save_settings {
    const char *load; // stands in for a command
};
