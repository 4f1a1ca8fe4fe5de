# Unit tests, the programs that tests trace, and the commands that run them.

.PHONY: test soak test-programs

programs_in = $(wildcard $(addprefix $1/*.,c cpp go rs S))
built = $(addprefix $(BUILD)/,$(basename $1))
PROGRAMS := $(call built,$(call programs_in,tests/programs))
CASES := $(call built,$(call programs_in,tests/cases))

# ONLY=name selects tests/unit/name_test.c and tests/name.bats; ONLY=unit and ONLY=cases select
# all of their kind.
UNIT_SOURCES := $(wildcard tests/unit/*_test.c)
ALL_SUITES := $(addprefix tests/cases/,ptrace seccomp patch container) $(wildcard tests/*.bats) $(UNIT_SOURCES)
suites_named = $(or $(filter tests/$1.bats tests/unit/$1_test.c tests/unit/$1.c tests/cases/$1 tests/$1/% $1, \
	$(ALL_SUITES)),$(error no test suite is named $1))
SUITES := $(if $(ONLY),$(foreach name,$(ONLY),$(call suites_named,$(name))),$(ALL_SUITES))
UNIT_TESTS := $(call built,$(filter %.c,$(SUITES)))
TRACING_SUITES := $(filter-out %.c,$(SUITES))

test:
	@scripts/packages install build test
	@+$(SUBMAKE) -s $(UNIT_TESTS) $(if $(TRACING_SUITES),all test-programs) \
		$(if $(filter tests/cases/%,$(TRACING_SUITES)),$(CASES))
	@BUILD=$(abspath $(BUILD)) JOBS=$(JOBS) scripts/run-tests $(TRACING_SUITES) $(UNIT_TESTS)

soak:
	@scripts/packages install build test soak
	@scripts/check-version node
	@+$(SUBMAKE) -s all test-programs
	@BUILD=$(abspath $(BUILD)) JOBS=1 SUITE_TIMEOUT=7200 scripts/run-tests \
		$(if $(ONLY),$(ONLY:%=tests/soak/%.bats),$(wildcard tests/soak/*.bats))

test-programs: $(PROGRAMS)

# From an archive, a unit test takes only the objects that it uses.
$(BUILD)/product.a: $(filter-out $(BUILD)/cli/main.o,$(OBJECTS))
$(BUILD)/unit-support.a: $(call objects_of,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))
$(BUILD)/product.a $(BUILD)/unit-support.a:
	@mkdir -p $(@D) && rm -f $@
	$(AR) qcs $@ $^

$(call built,$(UNIT_SOURCES)): %: %.o $(BUILD)/unit-support.a $(BUILD)/product.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lcmocka

# stack_plugin.c reads NAME, which WSL sets to the name of the host.
unexport NAME

define program_rule
$(call built,$1): $1 $(wildcard $(dir $1)*.h) tests/cases/stress.h scripts/build-program
	@mkdir -p $$(@D)
	scripts/build-program $$< $$@
endef
$(foreach source,$(foreach folder,tests/programs tests/cases bench/programs,$(call programs_in,$(folder))), \
	$(eval $(call program_rule,$(source))))

-include $(wildcard $(BUILD)/tests/unit/*.d)
