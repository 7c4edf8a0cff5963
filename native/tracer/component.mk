ALL += $(OUT)/libzescope_preload.so $(OUT)/libzescope_tracer.so

PRELOAD := tracer/preload.cc tracer/pause_signal.cc
# It enters every process of a traced program, so it must bring no C++ library of its own choosing with it.
$(OUT)/libzescope_preload.so: $(call objects,$(PRELOAD))
$(call objects,$(PRELOAD)): override CXXFLAGS += -fno-exceptions
$(OUT)/libzescope_preload.so: override LDFLAGS += -Wl,--as-needed

$(OUT)/libzescope_tracer.so: $(LEVEL_ZERO) $(call objects,$(addprefix level-zero/metrics/,groups.cc calculate.cc clock_model.cc) \
  $(wildcard trace-log/*.cc) $(filter-out $(PRELOAD) %_test.cc,$(wildcard tracer/*.cc)))
$(OUT)/libzescope_tracer.so: override LDFLAGS += -Wl,-z,defs

TESTS += $(OUT)/tracer-test
$(OUT)/tracer-test: $(call objects,$(wildcard tracer/*_test.cc))

TESTS += $(OUT)/traced-program
$(OUT)/traced-program: $(call objects,level-zero/loader.cc $(wildcard tracer/testing/*.cc))
	@$(CXX) $(LDFLAGS) $(filter %.o,$^) $(LDLIBS) -o $@

# The same program, with the loader linked in where the other opens it.
TESTS += $(OUT)/traced-program-linked
$(OUT)/traced-program-linked: $(call objects,level-zero/loader.cc $(wildcard tracer/testing/*.cc))
	@$(CXX) $(LDFLAGS) $(filter %.o,$^) -Wl,--no-as-needed -l:libze_loader.so.1 $(LDLIBS) -o $@
