# Tests that need more than the program: a copy whose calls fail on request, a browser, or Slurm.
# Only the first is part of `make check`.

FAULTY_CALLS := malloc calloc realloc inflateInit2_ read pread64 write close flock \
                fsync rename unlinkat openat64

$(BUILD)/tests/treecolor-faulty: $(call objects,$(SOURCES) tests/system/inject.c)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $(FAULTY_CALLS:%=-Wl,--wrap=%) $^ $(LIBS) -o $@

# Debian's python3-selenium is for Debian's own Python, which may not be the first on PATH.
BROWSER_PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

.PHONY: check-faults test-browser test-cluster
check: check-faults
check-faults test-browser test-cluster: export TREECOLOR := $(abspath $(BUILD)/treecolor)

check-faults: $(BUILD)/treecolor $(BUILD)/tests/treecolor-faulty
	$(PYTHON) $(UNITTEST) tests/system

test-browser: $(BUILD)/treecolor
	$(BROWSER_PYTHON) -m unittest tests/system/browser_audit_page.py

# Needs root and `scripts/setup cluster`.
test-cluster: $(BUILD)/treecolor
	scripts/with-slurm $(PYTHON) -m unittest tests/system/cluster_slurm.py
