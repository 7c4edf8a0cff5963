# The plugin shares LLVM's objects with Oclgrind, so it must be built against the LLVM that Oclgrind uses.
OCLGRIND_LLVM := $(shell ldd $$($(CXX) -print-file-name=liboclgrind.so) 2>/dev/null | sed -nE 's/^\s*libLLVM[-.so]+([0-9]+).*/\1/p')
LLVM_ROOT ?= /usr/lib/llvm-$(OCLGRIND_LLVM)

MIX_PURE := $(call objects,mix/coalescing.cc mix/sampler.cc mix/tally.cc)
MIX_OCLGRIND := $(call objects,$(addprefix mix/,addon.cc execute.cc internals.cc intrinsics.cc plugin.cc \
  race_check.cc wavefront.cc ir/classify.cc ir/flatten.cc ir/layout.cc ir/uniformity.cc))

# Oclgrind is built without RTTI.
$(MIX_OCLGRIND): override CXXFLAGS += -fno-rtti -isystem $(LLVM_ROOT)/include
$(call objects,mix/internals.cc): override CXXFLAGS += -fno-access-control

# Few systems offer Oclgrind, and its absence is no failure.
ALL += $(if $(wildcard $(LLVM_ROOT)/include/llvm),$(OUT)/mix.node)
$(OUT)/mix.node: $(MIX_OCLGRIND) $(MIX_PURE)
$(OUT)/mix.node: override LDLIBS += -loclgrind -L$(LLVM_ROOT)/lib -lLLVM

TESTS += $(OUT)/mix-test
$(OUT)/mix-test: $(MIX_PURE) $(call objects,mix/coalescing_test.cc mix/sampler_test.cc)
