TESTS += $(OUT)/csv-loop
$(OUT)/csv-loop: $(LEVEL_ZERO) $(call objects,$(addprefix level-zero/,baseline/csv_loop.cc metrics/groups.cc metrics/calculate.cc))
	@$(CXX) $(LDFLAGS) $(filter %.o,$^) $(LDLIBS) -o $@
