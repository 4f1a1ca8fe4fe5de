#include "cli/source.h"

int produce_events(UNUSED const struct settings *settings, const struct tracer_config *config) {
    return trace(config);
}
