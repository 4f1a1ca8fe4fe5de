CFLAGS ?= -O2 -g
BUILD ?= build
FOLDERS := base syscalls tracer inject output summary sweep cli
SOURCES := $(shell find $(wildcard $(FOLDERS)) -name '*.c' -not -path 'tracer/recorder/*')
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
PROJECT_CFLAGS := -std=gnu11 -D_GNU_SOURCE -I. -Wall -Wextra
LIBRARIES := -lseccomp -lunwind-ptrace -lunwind-generic -ldw -lelf -liberty -lZydis

$(BUILD)/trapline: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)
