#include "cli/sweep.h"

#include "cli/run.h"

int run_sweep(UNUSED const struct settings *settings,
              UNUSED const struct destination *destination) {
    return failing_status(0);
}
