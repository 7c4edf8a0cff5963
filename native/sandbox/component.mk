ALL += $(OUT)/zescope-sandbox
$(OUT)/zescope-sandbox: $(call objects,$(wildcard sandbox/*.cc))
	@$(CXX) $(LDFLAGS) $(filter %.o,$^) -o $@
