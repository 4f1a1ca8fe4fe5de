# The trapline binary, and the recorder image that it embeds.

OBJCOPY ?= objcopy
FOLDERS := base syscalls tracer inject output summary sweep cli
DIALECT := -std=gnu23 -D_GNU_SOURCE= -I. -Wall -Wextra
ASSEMBLY := -Wa,--noexecstack

# Loading a dozen shared libraries and relocating the tables takes a third of a short run, so the
# default links in what Debian ships as an archive, at a fixed address. LINK=shared does neither.
LINK ?= static
USED := -lseccomp -lunwind-ptrace -lunwind-generic -ldw -lelf -liberty -ldeflate -lzstd -ljansson
LINK_static := -no-pie -Wl,-Bstatic $(USED) -lunwind -llzma -lbz2 -lz -Wl,-Bdynamic
LINK_shared := $(USED)
LIBRARIES := -Wl,--as-needed $(LINK_$(LINK)) -lZydis -lm -pthread

ALL_SOURCES := $(sort $(shell find $(wildcard $(FOLDERS)) -name '*.[cS]'))
RECORDER_SOURCES := $(filter tracer/recorder/%,$(ALL_SOURCES))
SOURCES := $(filter-out $(RECORDER_SOURCES),$(ALL_SOURCES))
objects_of = $(patsubst %,$(BUILD)/%.o,$(basename $1))
OBJECTS := $(call objects_of,$(SOURCES))
RECORDER_OBJECTS := $(call objects_of,$(RECORDER_SOURCES))

COMPILE_FLAGS = $(DIALECT) $(ASSEMBLY) $(WERROR) $(CPPFLAGS) $(CFLAGS)

# The recorder runs inside other programs, so the user's flags and sanitizers must not reach it.
$(RECORDER_OBJECTS): COMPILE_FLAGS = $(DIALECT) $(ASSEMBLY) $(WERROR) -O2 -ffreestanding \
	-fno-builtin -fpie -fvisibility=hidden -mgeneral-regs-only -fno-stack-protector \
	-fcf-protection=none -fno-asynchronous-unwind-tables -fno-jump-tables

$(BUILD)/trapline: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/recorder.elf: tracer/recorder/arch/x86_64/recorder.ld $(RECORDER_OBJECTS)
	$(CC) -nostdlib -static -Wl,--build-id=none -o $@ -T $^

$(BUILD)/recorder.bin: $(BUILD)/recorder.elf
	$(OBJCOPY) -O binary $< $@

define compile
@mkdir -p $(@D)
$(CC) $(COMPILE_FLAGS) -MMD -MP -c -o $@ $<
endef

$(BUILD)/%.o: %.c | $(BUILD)/libraries-found
	$(compile)

$(BUILD)/%.o: %.S | $(BUILD)/libraries-found
	$(compile)

$(BUILD)/libraries-found:
	@scripts/packages check build
	@scripts/check-version $(CC)
	@mkdir -p $(@D) && touch $@

EMBEDS_RECORDER := $(BUILD)/tracer/patch/image.o tidy/tracer/patch/image.c
$(EMBEDS_RECORDER): $(BUILD)/recorder.bin
$(EMBEDS_RECORDER): private DIALECT += --embed-dir=$(BUILD)

-include $(OBJECTS:.o=.d) $(RECORDER_OBJECTS:.o=.d)
