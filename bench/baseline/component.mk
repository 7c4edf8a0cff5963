# Included by native/Makefile, to which these paths are relative.
vpath baseline/%.cc ../bench
TESTS += $(OUT)/csv-loop
$(OUT)/csv-loop: $(LEVEL_ZERO) $(call objects,baseline/csv_loop.cc level-zero/metrics/groups.cc level-zero/metrics/calculate.cc)
	@$(CXX) $(LDFLAGS) $(filter %.o,$^) $(LDLIBS) -o $@

TESTS += $(OUT)/saxpy-host
$(OUT)/saxpy-host: $(call objects,baseline/saxpy_host.cc opencl/api.cc)
	@$(CXX) $(LDFLAGS) $(filter %.o,$^) $(LDLIBS) -o $@
