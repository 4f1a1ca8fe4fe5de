// What the command line says about summaries.
#pragma once

#include "base/common.h"

struct summary_settings {
    bool compares; // it runs no command
};
