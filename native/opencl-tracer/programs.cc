// Times builds, and names each kernel with what the compiler made of it.
#include "opencl-tracer/hook.h"
#include "opencl-tracer/tracer.h"
#include "trace-log/binaries.h"

namespace zescope::opencl_tracer {
namespace {

std::string binaryOf(cl_program program, cl_device_id device) {
  const auto devices = listInfo<cl_device_id>(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  const auto sizes = listInfo<size_t>(driver.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  if (sizes.empty() || sizes.size() != devices.size()) return {};
  // Intel's driver wants room for every device's.
  std::vector<std::string> binaries;
  std::vector<char*> targets;
  for (const size_t size : sizes) binaries.emplace_back(size, '\0');
  for (std::string& binary : binaries) targets.push_back(binary.data());
  driver.clGetProgramInfo(program, CL_PROGRAM_BINARIES, targets.size() * sizeof(char*), targets.data(), nullptr);
  return binaries[(std::ranges::find(devices, device) - devices.begin()) % devices.size()];
}

std::shared_ptr<Binary> keptBinary(Tracer& tracer, cl_program program, cl_device_id device) {
  std::unique_lock lock(tracer.mutex);
  if (const auto kept = tracer.binaries[program][device]) return kept;
  lock.unlock();
  const std::string bytes = binaryOf(program, device);
  lock.lock();
  return tracer.binaries[program][device] =
             std::make_shared<Binary>(Binary{keepBinary(tracer.log, bytes), registersIn(bytes)});
}

void forget(cl_program program) {
  Tracer* tracer = currentTracer();
  if (!tracer) return;
  const std::lock_guard lock(tracer->mutex);
  tracer->binaries.erase(program);
}

void forget(cl_kernel kernel) {
  Tracer* tracer = currentTracer();
  if (!tracer) return;
  const std::lock_guard lock(tracer->mutex);
  tracer->kernelNames.erase(kernel);
}

constexpr auto kCreateKernel = [](auto& call, auto... arguments) {
  const cl_kernel kernel = call(arguments...);
  forget(kernel);
  return kernel;
};

constexpr auto kCreateKernels = [](auto& call, cl_program program, cl_uint room, cl_kernel* created, cl_uint* count) {
  cl_uint ownCount = 0;
  if (!count) count = &ownCount;
  const cl_int status = call(program, room, created, count);
  for (cl_uint at = 0; status == CL_SUCCESS && created && at < *count; at++) forget(created[at]);
  return status;
};

}  // namespace

uint32_t Tracer::nameOf(cl_kernel kernel, const Queue& queue) {
  const Device& device = *queue.device;
  const auto property = [&](cl_kernel_work_group_info name) {
    return info<cl_ulong>(driver.clGetKernelWorkGroupInfo, kernel, queue.ownDevice, name);
  };
  // Its arguments can change this one.
  KernelFacts facts{.slm = property(CL_KERNEL_LOCAL_MEM_SIZE)};
  const std::pair key(queue.ownDevice, *facts.slm);
  std::unique_lock lock(mutex);
  if (const auto& known = kernelNames[kernel]; known.contains(key)) return known.at(key);
  lock.unlock();

  const std::string name = textInfo(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  if (!device.isCpu) facts.privateMemory = property(CL_KERNEL_PRIVATE_MEM_SIZE);
  if (device.isIntelGpu && names.isWanted(name.c_str())) {
    const size_t groupSize = property(CL_KERNEL_WORK_GROUP_SIZE);
    facts.simd = info<size_t>(driver.clGetKernelSubGroupInfo, kernel, queue.ownDevice,
                              CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof groupSize, &groupSize);
    facts.spill = property(CL_KERNEL_SPILL_MEM_SIZE_INTEL);
    const auto binary =
        keptBinary(*this, info<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), queue.ownDevice);
    facts.binary = binary->id;
    if (binary->registers.contains(name)) facts.registers = binary->registers.at(name);
  }
  lock.lock();
  return kernelNames[kernel][key] = names.ofKernel(name.c_str(), facts);
}

void hookPrograms(Hooks& hooks) {
  HOOK(clCreateContext, kTimed<Role::kCall>);
  HOOK(clCreateContextFromType, kTimed<Role::kCall>);
  HOOK(clCompileProgram, kTimed<Role::kCompile>);
  HOOK(clBuildProgram, [](auto& call, cl_program program, auto... rest) {
    forget(program);
    return timed(Role::kCompile, call, program, rest...);
  });
  HOOK(clLinkProgram, [](auto& call, auto... arguments) {
    const cl_program program = timed(Role::kCompile, call, arguments...);
    forget(program);
    return program;
  });
  HOOK(clCreateKernel, kCreateKernel);
  HOOK(clCloneKernel, kCreateKernel);
  HOOK(clCreateKernelsInProgram, kCreateKernels);
}

}  // namespace zescope::opencl_tracer
