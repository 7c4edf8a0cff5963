ALL += $(OUT)/json.node
$(OUT)/json.node: $(call objects,json/addon.cc json/scanner.cc)
