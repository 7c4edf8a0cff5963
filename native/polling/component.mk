# What the Sysman and NVML addons share: sensors, and the threads that poll them.
POLLING := $(call objects,common/json.cc polling/poller.cc)
$(OUT)/sysman.node $(OUT)/nvml.node: $(POLLING) $(call objects,polling/binding.cc)

TESTS += $(OUT)/polling-test
$(OUT)/polling-test: $(POLLING) $(call objects,polling/polling_test.cc polling/energy.cc polling/engines.cc)
