#pragma once

// The OpenCL runtimes that can execute kernels on this CPU.

#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include <optional>
#include <string>

#include "simulator/compute/translate.h"

namespace zescope::sim {

struct Runtime {
  // Its own functions, which work whether or not a loader knows of it.
  const cl_icd_dispatch* calls;
  cl_device_id device;
  cl_context context;
  bool isIntel;
  // These two are PoCL's.
  std::string llvmVersion;
  Format format;
};

struct Runtimes {
  std::optional<Runtime> pocl, intel;
};

const Runtimes& runtimes();

void check(cl_int status, const char* what);

}  // namespace zescope::sim
