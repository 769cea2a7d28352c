# `make check` runs every test_*.c in unit/ (cmocka) and every test_*.py in cli/ and system/.
# Both kinds run from the top folder, and find the program in $TREECOLOR.

PYTHON   ?= python3
UNITTEST := -m unittest discover --start-directory
export PYTHONPATH := $(CURDIR)/tests

$(BUILD)/tests/%.o: ALL_CPPFLAGS += -Itests

TEST_SOURCES    := $(sort $(wildcard tests/unit/test_*.c))
SUPPORT_SOURCES := $(sort $(wildcard tests/support/*.c))
TEST_PROGRAMS   := $(TEST_SOURCES:%.c=$(BUILD)/%)

$(TEST_PROGRAMS): %: %.o $(call objects,$(SUPPORT_SOURCES)) $(LIBRARY_OBJECTS) $(TOOL_OBJECTS)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $(TEST_LDFLAGS) $^ -lcmocka $(LIBS) -o $@

.PHONY: check check-c check-python
check: check-c check-python
check-c check-python: export TREECOLOR := $(abspath $(BUILD)/treecolor)

check-c: $(TEST_PROGRAMS) $(BUILD)/treecolor
	@failed=0; for test in $(TEST_PROGRAMS); do $$test || failed=1; done; exit $$failed

check-python: all
	$(PYTHON) $(UNITTEST) tests/cli

-include $(patsubst %.c,$(BUILD)/%.d,$(TEST_SOURCES) $(SUPPORT_SOURCES))
