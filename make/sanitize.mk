# The tests, and the fuzz targets in tests/fuzz, against a tracer built with ASan and UBSan.

.PHONY: test-sanitized fuzz

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_SECONDS ?= 600
FUZZERS := $(or $(TARGET),$(basename $(notdir $(wildcard tests/fuzz/*.c))))

# ASan would replace the dispositions and the core limit that the command must inherit. Its library is
# linked in, since the test of `make deb` needs a Debian package for each one that is loaded.
test-sanitized: export ASAN_OPTIONS := handle_segv=0:handle_sigbus=0:handle_sigfpe=0:disable_coredump=0
test-sanitized:
	@+$(MAKE) --no-print-directory test LINK=shared BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZERS)' \
		LDFLAGS='-static-libasan -static-libubsan -static-libgcc'

fuzz:
	@scripts/packages install build fuzz
	@+$(SUBMAKE) -s LINK=shared BUILD=$(BUILD)/fuzz CC=clang-22 CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link' \
		$(FUZZERS:%=$(BUILD)/fuzz/tests/fuzz/%)
	@for name in $(FUZZERS); do \
		scripts/fuzz $(BUILD)/fuzz/tests/fuzz/$$name $(FUZZ_SECONDS) || exit; done

$(call built,$(wildcard tests/fuzz/*.c)): %: %.o $(BUILD)/product.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBRARIES)

-include $(wildcard $(BUILD)/tests/fuzz/*.d)
