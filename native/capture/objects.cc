#include "capture/objects.h"

#include <unistd.h>

#include <climits>
#include <cstring>

#include "capture/table.h"

namespace zescope::capture {
namespace {

// A driver reuses the handles of released objects, so whatever creates one starts its entry afresh.
auto& programs = Table<cl_program, Program>::forever();
auto& kernels = Table<cl_kernel, Kernel>::forever();
auto& buffers = Table<cl_mem, bool>::forever();
auto& samplers = Table<cl_sampler, std::vector<cl_uint>>::forever();

void addSourceProgram(cl_program program) {
  programs.set(program, {.fromSource = true});
}

void addBinaryProgram(cl_program program) {
  programs.erase(program);
}

void addKernel(cl_kernel kernel) {
  kernels.erase(kernel);
}

void addBuffer(cl_mem buffer) {
  const auto forget = [](cl_mem gone, void*) { buffers.erase(gone); };
  if (driver.clSetMemObjectDestructorCallback(buffer, forget, nullptr) == CL_SUCCESS) buffers.set(buffer, true);
}

// Asked now, since nothing tells when a sampler is gone.
void addSampler(cl_sampler sampler) {
  const auto setting = [&](cl_sampler_info name) { return info<cl_uint>(driver.clGetSamplerInfo, sampler, name); };
  samplers.set(sampler, {setting(CL_SAMPLER_NORMALIZED_COORDS), setting(CL_SAMPLER_ADDRESSING_MODE),
                         setting(CL_SAMPLER_FILTER_MODE)});
}

template <typename Handle>
Handle handleIn(const Argument& argument) {
  Handle handle = nullptr;
  if (argument.value.size() == sizeof handle) std::memcpy(&handle, argument.value.data(), sizeof handle);
  return handle;
}

template <auto call, auto add, typename... Arguments>
auto create(Arguments... arguments) -> decltype((driver.*call)(arguments...)) {
  const auto object = (driver.*call)(arguments...);
  if (object) add(object);
  return object;
}

template <auto call, auto add>
void watchCreation(cl_icd_dispatch& layer) {
  layer.*call = create<call, add>;
}

std::string sourceOf(cl_program program) {
  // A binary may carry its source, but not the options that it was built with.
  return programs.get(program).fromSource ? textInfo(driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE) : "";
}

Unit unitOf(cl_program program, const char* options) {
  char folder[PATH_MAX];
  return {sourceOf(program), options ? options : "", getcwd(folder, sizeof folder) ? folder : "/"};
}

// The unit is noted first, since the program's callback may use the result before the call returns.
template <typename Compile>
cl_int compileUnit(cl_program program, const Unit& unit, Compile compile) {
  const Program before = programs.get(program);
  programs.set(program, {before.fromSource, {unit}});
  const cl_int status = compile();
  if (status != CL_SUCCESS) programs.set(program, before);
  return status;
}

using Notify = void(CL_CALLBACK*)(cl_program, void*);

cl_int buildProgram(cl_program program, cl_uint deviceCount, const cl_device_id* devices, const char* options,
                    Notify notify, void* data) {
  return compileUnit(program, unitOf(program, options),
                     [&] { return driver.clBuildProgram(program, deviceCount, devices, options, notify, data); });
}

cl_int compileProgram(cl_program program, cl_uint deviceCount, const cl_device_id* devices, const char* options,
                      cl_uint headerCount, const cl_program* headers, const char** names, Notify notify, void* data) {
  Unit unit = unitOf(program, options);
  for (cl_uint at = 0; headers && names && at < headerCount; at++) {
    if (names[at]) unit.headers.emplace(names[at], sourceOf(headers[at]));
  }
  return compileUnit(program, unit, [&] {
    return driver.clCompileProgram(program, deviceCount, devices, options, headerCount, headers, names, notify, data);
  });
}

cl_program linkProgram(cl_context context, cl_uint deviceCount, const cl_device_id* devices, const char* options,
                       cl_uint inputCount, const cl_program* inputs, Notify notify, void* data, cl_int* status) {
  Program linked{.linkOptions = options ? options : ""};
  for (cl_uint at = 0; inputs && at < inputCount; at++) {
    std::vector<Unit> units = programs.get(inputs[at]).units;
    if (units.empty()) units.emplace_back();
    linked.units.insert(linked.units.end(), units.begin(), units.end());
  }
  const cl_program program =
      driver.clLinkProgram(context, deviceCount, devices, options, inputCount, inputs, notify, data, status);
  if (program) programs.set(program, std::move(linked));
  return program;
}

cl_int createKernels(cl_program program, cl_uint room, cl_kernel* created, cl_uint* count) {
  cl_uint ownCount = 0;
  if (!count) count = &ownCount;
  const cl_int status = driver.clCreateKernelsInProgram(program, room, created, count);
  for (cl_uint at = 0; status == CL_SUCCESS && created && at < *count; at++) addKernel(created[at]);
  return status;
}

cl_kernel cloneKernel(cl_kernel original, cl_int* status) {
  const cl_kernel clone = driver.clCloneKernel(original, status);
  if (clone) kernels.set(clone, kernels.get(original));
  return clone;
}

cl_int setArgument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const cl_int status = driver.clSetKernelArg(kernel, index, size, value);
  if (status != CL_SUCCESS) return status;
  kernels.update(kernel, [&](Kernel& state) {
    state.arguments[index] = {size, value ? std::string(static_cast<const char*>(value), size) : ""};
  });
  return status;
}

cl_int setSvmArgument(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int status = driver.clSetKernelArgSVMPointer(kernel, index, pointer);
  if (status == CL_SUCCESS) kernels.update(kernel, [&](Kernel& state) { state.arguments[index] = {.isSvm = true}; });
  return status;
}

cl_int setExecutionInfo(cl_kernel kernel, cl_kernel_exec_info property, size_t size, const void* value) {
  const cl_int status = driver.clSetKernelExecInfo(kernel, property, size, value);
  if (status == CL_SUCCESS && property == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
    kernels.update(kernel, [&](Kernel& state) { state.reachesSvm = size > 0; });
  }
  return status;
}

}  // namespace

void watchObjects(cl_icd_dispatch& layer) {
  watchCreation<&cl_icd_dispatch::clCreateProgramWithSource, addSourceProgram>(layer);
  watchCreation<&cl_icd_dispatch::clCreateProgramWithBinary, addBinaryProgram>(layer);
  watchCreation<&cl_icd_dispatch::clCreateProgramWithIL, addBinaryProgram>(layer);
  watchCreation<&cl_icd_dispatch::clCreateProgramWithBuiltInKernels, addBinaryProgram>(layer);
  watchCreation<&cl_icd_dispatch::clCreateKernel, addKernel>(layer);
  watchCreation<&cl_icd_dispatch::clCreateBuffer, addBuffer>(layer);
  watchCreation<&cl_icd_dispatch::clCreateBufferWithProperties, addBuffer>(layer);
  watchCreation<&cl_icd_dispatch::clCreateSubBuffer, addBuffer>(layer);
  watchCreation<&cl_icd_dispatch::clCreateImage, addBuffer>(layer);
  watchCreation<&cl_icd_dispatch::clCreateImage2D, addBuffer>(layer);
  watchCreation<&cl_icd_dispatch::clCreateImage3D, addBuffer>(layer);
  watchCreation<&cl_icd_dispatch::clCreateImageWithProperties, addBuffer>(layer);
  watchCreation<&cl_icd_dispatch::clCreateSampler, addSampler>(layer);
  watchCreation<&cl_icd_dispatch::clCreateSamplerWithProperties, addSampler>(layer);
  layer.clBuildProgram = buildProgram;
  layer.clCompileProgram = compileProgram;
  layer.clLinkProgram = linkProgram;
  layer.clCreateKernelsInProgram = createKernels;
  layer.clCloneKernel = cloneKernel;
  layer.clSetKernelArg = setArgument;
  layer.clSetKernelArgSVMPointer = setSvmArgument;
  layer.clSetKernelExecInfo = setExecutionInfo;
}

Program programOf(cl_kernel kernel) {
  return programs.get(info<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM));
}

Kernel stateOf(cl_kernel kernel) {
  return kernels.get(kernel);
}

cl_mem bufferIn(const Argument& argument) {
  const auto buffer = handleIn<cl_mem>(argument);
  return buffers.get(buffer) ? buffer : nullptr;
}

std::vector<cl_uint> samplerIn(const Argument& argument) {
  return samplers.get(handleIn<cl_sampler>(argument));
}

}  // namespace zescope::capture
