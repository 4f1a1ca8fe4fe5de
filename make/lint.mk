# Format and static checks, over all code or over FILES.

.PHONY: lint format lint-all lint-format lint-includes lint-shell lint-python

FILES ?= $(sort $(shell find $(wildcard $(FOLDERS) tests bench scripts .ci) -type f))
C_FILES = $(filter %.c %.h %.cpp,$(FILES))
GO_FILES = $(filter %.go,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))
SHELL_FILES = $(filter %.bats %.bash,$(FILES)) $(shell grep -lIE '^.!/bin/(ba)?sh' $(FILES))

lint:
	@scripts/packages install build test lint
	@+$(SUBMAKE) -k lint-all TIDY='$(addprefix tidy/,$(filter %.c %.cpp,$(FILES)))'

lint-all: lint-format lint-includes lint-shell lint-python $(TIDY)

lint-format:
	@$(if $(C_FILES),clang-format-22 --dry-run --Werror $(C_FILES))
	@$(if $(GO_FILES),! gofmt -d $(GO_FILES) 2>&1 | grep .)
	@$(if $(PYTHON_FILES),black -q -l 100 --check --diff $(PYTHON_FILES))

lint-includes:
	@scripts/check-includes $(wildcard $(FOLDERS))

lint-shell:
	@$(if $(strip $(SHELL_FILES)),shellcheck -x $(sort $(SHELL_FILES)))

lint-python:
	@for file in $(filter-out tests/programs/%,$(PYTHON_FILES)); do \
		mypy --strict --no-error-summary --cache-dir=$(BUILD)/mypy $$file || exit; done

# The analyser's default budget per function would take minutes over the whole tree.
TIDY_FLAGS := -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=10000

tidy/%.c:
	@clang-tidy-22 --quiet $*.c -- $(DIALECT) $(TIDY_FLAGS)

tidy/%.cpp:
	@clang-tidy-22 --quiet $*.cpp -- $(filter-out -std=% -D%,$(DIALECT)) -std=gnu++23 $(TIDY_FLAGS)

format:
	@$(if $(C_FILES),clang-format-22 -i $(C_FILES))
	@$(if $(GO_FILES),gofmt -w $(GO_FILES))
	@$(if $(PYTHON_FILES),black -q -l 100 $(PYTHON_FILES))
