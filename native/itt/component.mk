ALL += $(OUT)/libzescope_itt.so
$(OUT)/libzescope_itt.so: $(call objects,$(wildcard itt/*.cc) trace-log/log.cc)
# A program's threads end their ranges in it, even after the ITT code that opened it has closed it.
$(OUT)/libzescope_itt.so: override LDFLAGS += -Wl,-z,defs -Wl,-z,nodelete
