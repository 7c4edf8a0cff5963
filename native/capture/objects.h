// What OpenCL cannot be asked afterwards: how a program was made, a kernel's arguments, and which handles are memory or
// samplers.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "opencl-layer/driver.h"

namespace zescope::capture {

// What was compiled in one go.
struct Unit {
  // Empty for a binary or SPIR-V.
  std::string source;
  std::string options;
  // The working folder, where the compiler sought headers.
  std::string folder;
  // Those given to clCompileProgram, by name.
  std::map<std::string, std::string> headers;
};

struct Program {
  bool fromSource = false;
  std::vector<Unit> units;
  std::string linkOptions;
};

struct Argument {
  size_t size = 0;
  // Empty for __local memory or a null pointer.
  std::string value;
  bool isSvm = false;
};

struct Kernel {
  std::map<cl_uint, Argument> arguments;
  bool reachesSvm = false;
};

void watchObjects(cl_icd_dispatch& layer);

Program programOf(cl_kernel kernel);
Kernel stateOf(cl_kernel kernel);
// Null unless the value is the handle of a buffer or image that still exists.
cl_mem bufferIn(const Argument& argument);
// If the value is the handle of a sampler: whether it is normalized, its addressing and its filter. Otherwise empty.
std::vector<cl_uint> samplerIn(const Argument& argument);

}  // namespace zescope::capture
