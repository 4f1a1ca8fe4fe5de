# make        builds build/trapline and its manual; honours CC, CPPFLAGS, CFLAGS, LDFLAGS and BUILD=dir
# make demo   traces and summarises a real command
# make test   runs every suite, or those named by ONLY='name ...'
# make lint   checks format, types and the direction of includes, in all files or in FILES='...'
# make bench  times trapline beside STRACE=, on all workloads or on WORKLOAD='...' and MODE='...'
# make soak   runs the long tests in tests/soak
# make install, make uninstall    honour PREFIX and DESTDIR
# make dist, make deb             leave a source tarball or a Debian package in build/
# make test-sanitized, make fuzz  test a tracer built with ASan and UBSan
# make format, make clean
#
# Sources, tests and test programs are found by wildcard.

CFLAGS ?= -O2 -g
BUILD ?= build
STRACE ?= strace
JOBS ?= $(shell nproc)

# Builds in parallel, unless the caller chose a level of its own.
SUBMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: all demo bench clean

all: $(BUILD)/trapline

include make/product.mk make/install.mk make/test.mk make/sanitize.mk make/lint.mk

demo:
	@scripts/packages install build
	@+$(SUBMAKE) all
	$(BUILD)/trapline -T cat /etc/os-release >/dev/null
	$(BUILD)/trapline -c find /usr/include -name '*.h' >/dev/null

bench:
	@scripts/packages install build test bench
	@scripts/check-version node
	@+$(SUBMAKE) -s all test-programs $(call built,$(call programs_in,bench/programs))
	@bench/run.py --trapline $(BUILD)/trapline --strace $(STRACE) $(addprefix -w ,$(WORKLOAD)) \
		$(addprefix -m ,$(MODE)) $(addprefix --under ,$(UNDER))

clean:
	rm -rf $(BUILD)
