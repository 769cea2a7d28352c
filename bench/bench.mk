# `make bench` runs treecolor beside its peers, and holds the ratios against their targets.
#
#   SECTIONS="gzip threads"   only these; `python3 bench/run.py --help` lists them
#   ROUNDS=15                 timed rounds, of which the fastest counts
#   CORPORA=FOLDER            where the corpora are kept between runs
#   BASELINE=PROGRAM          also compare with another build, such as the last release

PYTHON  ?= python3
CORPORA ?= $(BUILD)/corpora

# The peers get every advantage: simdjson's On Demand picks its instructions when it is compiled.
PEER_FLAGS ?= -O3 -march=native -DNDEBUG

.PHONY: bench
bench: $(BUILD)/treecolor $(addprefix $(BUILD)/bench/,obvious on_demand empty_callback emulated)
	$(PYTHON) bench/run.py --build $(BUILD) --corpora $(CORPORA) $(ROUNDS:%=--rounds %) \
	    $(BASELINE:%=--baseline %) $(BENCH_FLAGS) $(SECTIONS)

# The program on emulated cores.
EMULATED_CALLS := main team_run chunk_inflate clock_gettime pthread_mutex_lock \
                  pthread_mutex_unlock pthread_cond_wait pthread_cond_signal pthread_cond_broadcast
$(BUILD)/bench/emulated: $(call objects,bench/emulation.c $(SOURCES))
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $(EMULATED_CALLS:%=-Wl,--wrap=%) $^ $(LIBS) -o $@
-include $(BUILD)/bench/emulation.d

$(BUILD)/bench/obvious: bench/peers/obvious.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -fopenmp $(WARNINGS) $(PEER_FLAGS) $< -lz -o $@

$(BUILD)/bench/empty_callback: bench/peers/empty_callback.c $(BUILD)/libtreecolor.a
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/bench/on_demand: bench/peers/on_demand.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -Wall -Wextra $(PEER_FLAGS) $< -lsimdjson -o $@ || \
	    { echo "make bench needs more packages; scripts/setup bench installs them" >&2; exit 1; }
