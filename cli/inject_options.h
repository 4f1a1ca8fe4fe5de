// The options of injection and sweeps.
#pragma once

#include "cli/options.h"

option_handler handle_inject, handle_fault;
bool settle_injection(struct settings *settings, struct error *error);
