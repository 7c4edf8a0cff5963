ALL += $(OUT)/memory-file.node
$(OUT)/memory-file.node: $(call objects,memory-file/addon.cc)
