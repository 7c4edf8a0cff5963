ALL += $(OUT)/json.node
$(OUT)/json.node: $(call objects,json/addon.cc json/numbers.cc json/scanner.cc json/shape.cc)
