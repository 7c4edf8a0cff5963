ALL += $(OUT)/clock.node
$(OUT)/clock.node: $(call objects,clock/addon.cc)
