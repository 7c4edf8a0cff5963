ALL += $(OUT)/opencl.node
$(OUT)/opencl.node: $(call objects,opencl/addon.cc opencl/api.cc opencl/queue.cc opencl/fenced_memory.cc)
