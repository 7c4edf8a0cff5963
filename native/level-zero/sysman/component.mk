ALL += $(OUT)/sysman.node
$(OUT)/sysman.node: $(LEVEL_ZERO) $(call objects,$(wildcard level-zero/sysman/*.cc))
