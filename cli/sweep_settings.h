// What the command line says about sweeps.
#pragma once

#include "base/common.h"

struct sweep_settings {
    bool wanted;
};
