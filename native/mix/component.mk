MIX_PURE := $(call objects,mix/coalescing.cc mix/sampler.cc)

ALL += $(OUT)/mix.node
$(OUT)/mix.node: $(MIX_PURE) $(call objects,$(addprefix mix/,addon.cc arithmetic.cc execute.cc memory.cc program.cc \
  races.cc tally.cc wavefront.cc))

TESTS += $(OUT)/mix-test
$(OUT)/mix-test: $(MIX_PURE) $(call objects,mix/coalescing_test.cc mix/sampler_test.cc)
