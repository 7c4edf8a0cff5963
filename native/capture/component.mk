ALL += $(OUT)/libzescope_capture.so
$(OUT)/libzescope_capture.so: $(call objects,$(wildcard capture/*.cc) opencl-layer/layer.cc common/json.cc)
# The driver holds callbacks into the layer, which may come after a loader has let go of it.
$(OUT)/libzescope_capture.so: override LDFLAGS += -Wl,-z,nodelete

TESTS += $(OUT)/capture-subject
$(OUT)/capture-subject: $(call objects,capture/testing/subject.cc)
	@$(CXX) $(LDFLAGS) $(filter %.o,$^) -l:libOpenCL.so.1 -o $@
