// The reports that go to files of their own.
#include "cli/reports.h"

void reports_add_files(UNUSED struct reports *reports) {}
