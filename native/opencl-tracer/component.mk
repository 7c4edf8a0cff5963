ALL += $(OUT)/libzescope_opencl_tracer.so
$(OUT)/libzescope_opencl_tracer.so: $(call objects,$(filter-out %_test.cc,$(wildcard opencl-tracer/*.cc trace-log/*.cc)) opencl-layer/layer.cc)
# Its thread and the driver's callbacks go on after a loader has let go of it.
$(OUT)/libzescope_opencl_tracer.so: override LDFLAGS += -Wl,-z,nodelete -Wl,-z,defs

TESTS += $(OUT)/opencl-tracer-test
$(OUT)/opencl-tracer-test: $(call objects,$(wildcard opencl-tracer/*_test.cc))

TESTS += $(OUT)/traced-opencl-program
$(OUT)/traced-opencl-program: $(call objects,opencl-tracer/testing/program.cc)
	@$(CXX) $(LDFLAGS) $(filter %.o,$^) -l:libOpenCL.so.1 $(LDLIBS) -o $@
