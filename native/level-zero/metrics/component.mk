# Listing groups and calculating their values, which queries need as well as streams.
LEVEL_ZERO_METRICS = $(call objects,$(addprefix level-zero/metrics/,groups.cc calculate.cc))
METRIC_ROWS := $(call objects,$(addprefix level-zero/metrics/,rows.cc clock_model.cc row_timer.cc card_total.cc))
METRIC_STREAMS := $(call objects,$(addprefix level-zero/metrics/,streamer.cc card_reader.cc))

ALL += $(OUT)/metrics.node
$(OUT)/metrics.node: $(LEVEL_ZERO) $(LEVEL_ZERO_METRICS) $(METRIC_ROWS) $(METRIC_STREAMS) \
  $(call objects,level-zero/metrics/addon.cc)

TESTS += $(OUT)/metrics-test
$(OUT)/metrics-test: $(LEVEL_ZERO) $(LEVEL_ZERO_METRICS) $(METRIC_ROWS) $(METRIC_STREAMS) $(OUT)/libze_simulator.so \
  $(call objects,$(wildcard level-zero/metrics/*_test.cc))
