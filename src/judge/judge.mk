# Embeds what `judge package` and `judge run` write, so that the installed program needs no checkout.
#
# A package's validator and checker are made of the very sources that our own commands are made of.
# Each is joined into one file, since DOMjudge compiles only one of a folder's sources, and Polygon
# takes a single upload.

EMBEDDED := $(sort $(wildcard $(addprefix data/package/, \
               programs/*.c accepted/*.c accepted/*.py wrong_answer/*.c run_time_error/*.c \
               too_slow/*.c *sample/*.in invalid_input/*.in templates/* figure/*.png) \
               data/drivers/*))
EMBEDDED_PARTS := $(wildcard data/package/*.h src/base/*.[ch] src/judge/kit/*.[ch])

$(BUILD)/src/judge/embedded_files.o: $(BUILD)/embedded_files.inc

$(BUILD)/embedded_files.inc: $(EMBEDDED) $(EMBEDDED_PARTS) src/judge/embed.sh src/judge/amalgamate.awk
	@mkdir -p $(@D)
	@sh src/judge/embed.sh $(EMBEDDED) > $@

# For the linter. In a package, the head of each program defines these.
$(BUILD)/data/package/%.o: ALL_CPPFLAGS += -Idata \
    -DPROTOCOL=PROTOCOL_KATTIS -DMAX_N=1 -DMAX_CASES=1 -DMAX_TOTAL_N=1 -DSUBTASK_MAX_N=1 \
    -DSTYLE=STYLE_MOVE
