SIMULATED_DEVICE := $(call objects,$(wildcard simulator/device/*.cc))
SIMULATED_DRIVER := $(call objects,$(filter-out %_test.cc,$(wildcard $(foreach part,driver metrics sysman compute,simulator/$(part)/*.cc))))

ALL += $(OUT)/libze_simulator.so
$(OUT)/libze_simulator.so: $(SIMULATED_DEVICE) $(SIMULATED_DRIVER)
# Loaders unload a driver after probing it, which would forget a cached failure and end this process' holdings.
$(OUT)/libze_simulator.so: override LDFLAGS += -Wl,-z,nodelete,-z,defs

ALL += $(OUT)/simulator-control
$(OUT)/simulator-control: $(SIMULATED_DEVICE) $(call objects,$(wildcard simulator/control/*.cc))
	@$(CXX) $(LDFLAGS) $(filter %.o,$^) $(LDLIBS) -o $@

TESTS += $(OUT)/simulator-test
$(OUT)/simulator-test: $(SIMULATED_DEVICE) $(OUT)/libze_simulator.so \
  $(call objects,$(wildcard simulator/*/*_test.cc) simulator/testing/scenario.cc) \
  $(call objects,$(addprefix level-zero/,loader.cc devices.cc metrics/groups.cc launch/engine.cc))
