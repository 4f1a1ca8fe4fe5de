// The options of saved traces and exports.
#pragma once

#include "cli/options.h"

option_handler handle_save, handle_load, handle_export, handle_weight;
bool settle_saving(struct settings *settings, struct error *error);
