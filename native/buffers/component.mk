ALL += $(OUT)/buffers.node
$(OUT)/buffers.node: $(call objects,buffers/addon.cc)
# A fill must round the same way on every machine.
$(call objects,buffers/addon.cc): override CXXFLAGS += $(if $(SANITIZE),,-O3) -ffp-contract=off
