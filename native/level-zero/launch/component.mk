LEVEL_ZERO_LAUNCH := $(call objects,$(addprefix level-zero/launch/,engine.cc image.cc kernel.cc query.cc))

ALL += $(OUT)/launch.node
$(OUT)/launch.node: $(LEVEL_ZERO) $(call objects,$(addprefix level-zero/,metrics/groups.cc metrics/calculate.cc launch/addon.cc)) \
  $(LEVEL_ZERO_LAUNCH)
