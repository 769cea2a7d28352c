# A copy of the program whose allocations, reads and writes fail on request, for test_faults.py.

FAULTY_CALLS := malloc calloc realloc inflateInit2_ read pread64 write close

$(BUILD)/tests/treecolor-faulty: $(call objects,$(SOURCES) tests/faults/inject.c)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $(FAULTY_CALLS:%=-Wl,--wrap=%) $^ $(LIBS) -o $@

check-python: $(BUILD)/tests/treecolor-faulty
