# Each folder's component.mk adds its outputs to ALL (the product) or TESTS (doctest programs and test aids).
# Components build apart, so with `make -k` a missing header costs only its own feature.
#   WERROR=1    warnings are errors
#   SANITIZE=1  ASan and UBSan, in a separate folder

# Relative, since make cannot take a path with a space in it.
OUT := ../build/native$(if $(SANITIZE),-sanitized)
NODE_INCLUDES ?= $(shell node ../scripts/node-includes.js)

SANITIZERS := $(if $(SANITIZE),-fsanitize=address$(shell echo ,)undefined -fno-sanitize-recover=all -g1)
# First, so that a level in the caller's flags wins.
override CXXFLAGS := $(if $(SANITIZE),-O0,-O2) $(CXXFLAGS)
override CXXFLAGS += -std=c++20 -fPIC -fvisibility=hidden -pthread -MMD -MP $(SANITIZERS) \
  -Wall -Wextra -Wno-missing-field-initializers $(if $(WERROR),-Werror) \
  -I. -isystem ../build/headers -idirafter ../build/unpacked/usr/include $(NODE_INCLUDES) -DNAPI_VERSION=8 -DNAPI_CPP_EXCEPTIONS -DNODE_ADDON_API_CPP_EXCEPTIONS_ALL
COMMON_FLAGS := $(CXXFLAGS)
override LDFLAGS += -pthread $(SANITIZERS)
override LDLIBS += -ldl

# The object files of some sources.
objects = $(patsubst %.cc,$(OUT)/objects/%.o,$(1))
ALL :=
TESTS :=

.PHONY: all tests test-aids test-programs
.SECONDARY:
all:
include $(wildcard */component.mk */*/component.mk ../bench/*/component.mk)
all: $(ALL)
test-aids: all $(filter-out %-test,$(TESTS))
test-programs: $(filter %-test,$(TESTS))
tests: test-aids test-programs

# A compiler that cannot use it, for a source with flags of its own, reads the copy beside it.
PRECOMPILED := $(OUT)/precompiled/standard.h
$(PRECOMPILED): common/precompiled.h
	@mkdir -p $(@D)
	@$(CXX) $(COMMON_FLAGS) -x c++-header $< -o $@.gch
	@cp $< $@

$(OUT)/objects/%.o: %.cc | $(PRECOMPILED)
	@mkdir -p $(@D)
	@echo "  $<"
	@$(CXX) $(CXXFLAGS) -include $(PRECOMPILED) -c $< -o $@

$(OUT)/%.node:
	@$(CXX) -shared $(LDFLAGS) $(filter %.o,$^) $(LDLIBS) -o $@

$(OUT)/%.so:
	@$(CXX) -shared $(LDFLAGS) $(filter %.o,$^) $(LDLIBS) -o $@

$(OUT)/%-test: $(call objects,common/doctest_main.cc)
	@$(CXX) $(LDFLAGS) $(filter %.o,$^) $(LDLIBS) -o $@

-include $(shell find $(OUT)/objects -name '*.d' 2>/dev/null)
