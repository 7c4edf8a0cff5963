# What every Level Zero addon links.
LEVEL_ZERO := $(call objects,level-zero/loader.cc level-zero/devices.cc)
