ALL += $(OUT)/nvml.node
$(OUT)/nvml.node: $(call objects,$(wildcard nvml/*.cc))

TESTS += $(OUT)/fake-nvml.so
$(OUT)/fake-nvml.so: $(call objects,nvml/testing/fake.cc)
