#include "cli/save_options.h"

bool settle_saving(UNUSED struct settings *settings, UNUSED struct error *error) {
    return true;
}
