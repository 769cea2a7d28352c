# The folders of the program. Each may use only those before it; scripts/check-layers reads the order
# from here.
LIBRARY_FOLDERS := base sched game parse io batch api
TOOL_FOLDERS    := report gen audit stats explain bench convert judge
CLI_FOLDERS     := cli

# Of the kernels, only those for this kind of processor are built.
KERNELS_x86_64  := avx512 avx2 avx2_nopext
KERNELS_aarch64 := neon
KERNELS := $(wildcard $(foreach name,portable $(KERNELS_$(MACHINE)), \
                        src/parse/kernels/$(name).c src/io/gzip/kernels/$(name).c))

sources_in = $(filter-out $(wildcard src/parse/kernels/*.c), \
               $(sort $(foreach folder,$(1),$(wildcard src/$(folder)/*.c src/$(folder)/*/*.c))))

LIBRARY_SOURCES := $(call sources_in,$(LIBRARY_FOLDERS)) $(KERNELS)
TOOL_SOURCES    := $(call sources_in,$(TOOL_FOLDERS))
CLI_SOURCES     := $(call sources_in,$(CLI_FOLDERS))
