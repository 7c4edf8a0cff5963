SYSMAN_LINUX := $(call objects,$(filter-out %_test.cc,$(wildcard level-zero/sysman/linux/*.cc)))

ALL += $(OUT)/sysman.node
$(OUT)/sysman.node: $(LEVEL_ZERO) $(SYSMAN_LINUX) $(call objects,$(wildcard level-zero/sysman/*.cc) polling/energy.cc polling/engines.cc)

TESTS += $(OUT)/sysman-linux-test
$(OUT)/sysman-linux-test: $(SYSMAN_LINUX) $(call objects,level-zero/sysman/linux/linux_test.cc common/json.cc)
