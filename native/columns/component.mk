ALL += $(OUT)/columns.node
$(OUT)/columns.node: $(call objects,columns/addon.cc)
# Its loops are written to be vectorised, and its sums must round as JavaScript's do.
$(call objects,columns/addon.cc): override CXXFLAGS += $(if $(SANITIZE),,-O3) -ffp-contract=off
