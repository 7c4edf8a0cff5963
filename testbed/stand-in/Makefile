# Builds the stand-in as $(OUT)/stand-in.so, against the kernel's headers in $(HEADERS).
CXXFLAGS := -O1 -std=c++20 -fPIC -fvisibility=hidden -fno-strict-aliasing -pthread -U_FORTIFY_SOURCE -MMD -MP \
  -Wall -Wextra -Wno-missing-field-initializers -Werror -idirafter $(HEADERS)

# Its C++ library stays its own, so that a program still loads the one that it asks for.
$(OUT)/stand-in.so: $(patsubst %.cc,$(OUT)/%.o,$(wildcard *.cc))
	$(CXX) -shared -pthread -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL $^ -o $@.new
	mv $@.new $@

$(OUT)/%.o: %.cc
	$(CXX) $(CXXFLAGS) -c $< -o $@

-include $(wildcard $(OUT)/*.d)
