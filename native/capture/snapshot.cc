#include "capture/snapshot.h"

#include <cstring>

#include "capture/spool.h"

namespace zescope::capture {
namespace {

Json describeSizes(const size_t* sizes, cl_uint dimensions) {
  return sizes ? Json::list({sizes, sizes + dimensions}) : Json();
}

Json describeUnits(const std::vector<Unit>& units) {
  std::vector<Json> described;
  for (const Unit& unit : units) {
    std::vector<Json> headers;
    for (const auto& [name, text] : unit.headers) headers.push_back(Json::list({name, text}));
    described.push_back(Json::object({{"source", unit.source},
                                      {"options", unit.options},
                                      {"folder", unit.folder},
                                      {"headers", Json::list(headers)}}));
  }
  return Json::list(described);
}

bool isReadableByHost(cl_mem buffer) {
  const auto flags = info<cl_mem_flags>(driver.clGetMemObjectInfo, buffer, CL_MEM_FLAGS);
  return !(flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY));
}

}  // namespace

Snapshot::Snapshot(const Launch& launch, std::string stem) : queue_(launch.queue), stem_(std::move(stem)) {
  const auto device = info<cl_device_id>(driver.clGetCommandQueueInfo, queue_, CL_QUEUE_DEVICE);
  const Program program = programOf(launch.kernel);
  description_ = {
      {"device", textInfo(driver.clGetDeviceInfo, device, CL_DEVICE_NAME)},
      {"extensions", textInfo(driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS)},
      {"units", describeUnits(program.units)},
      {"linkOptions", program.linkOptions},
      {"offset", describeSizes(launch.offset, launch.dimensions)},
      {"global", describeSizes(launch.global, launch.dimensions)},
      {"local", describeSizes(launch.local, launch.dimensions)},
      {"arguments", describeArguments(launch.kernel)},
  };
  if (program.units.empty()) problem_ = "binary";
  for (const Unit& unit : program.units) {
    if (unit.source.empty()) problem_ = "binary";
  }
  if (problem_.empty()) allocate();
}

Json Snapshot::describeArguments(cl_kernel kernel) {
  const Kernel state = stateOf(kernel);
  if (state.reachesSvm) problem_ = "svm";
  std::vector<Json> described(info<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  for (const auto& [index, argument] : state.arguments) {
    if (index >= described.size()) break;
    if (argument.isSvm) problem_ = "svm";
    const cl_mem buffer = bufferIn(argument);
    described[index] = Json::object(
        {{"size", argument.size}, {"value", argument.value}, {"buffer", buffer ? Json(add(buffer)) : Json()}});
  }
  return Json::list(described);
}

// Two handles of the same bytes are one buffer.
size_t Snapshot::add(cl_mem handle) {
  const auto parent = info<cl_mem>(driver.clGetMemObjectInfo, handle, CL_MEM_ASSOCIATED_MEMOBJECT);
  Buffer buffer{handle, parent ? parent : handle, info<size_t>(driver.clGetMemObjectInfo, handle, CL_MEM_OFFSET),
                info<size_t>(driver.clGetMemObjectInfo, handle, CL_MEM_SIZE)};
  for (size_t at = 0; at < buffers_.size(); at++) {
    const Buffer& other = buffers_[at];
    if (other.whole == buffer.whole && other.offset == buffer.offset && other.size == buffer.size) return at;
  }
  buffers_.push_back(std::move(buffer));
  return buffers_.size() - 1;
}

void Snapshot::allocate() {
  uint64_t bytes = 0;
  for (const Buffer& buffer : buffers_) bytes += buffer.size;
  if (bytes > spool::maxBytes()) {
    problem_ = "size";
    return;
  }
  for (Buffer& buffer : buffers_) {
    for (auto& contents : buffer.contents) {
      contents.reset(new (std::nothrow) char[buffer.size]);
      if (!contents) problem_ = "There was not enough memory for copies of its buffers.";
    }
  }
}

cl_int Snapshot::enqueueRead(const Buffer& buffer, char* into, const Events& waitFor, cl_event* done) const {
  if (isReadableByHost(buffer.handle) && isReadableByHost(buffer.whole)) {
    return driver.clEnqueueReadBuffer(queue_, buffer.handle, CL_FALSE, 0, buffer.size, into, waitFor.size(),
                                      listOf(waitFor), done);
  }
  cl_int status;
  const auto context = info<cl_context>(driver.clGetMemObjectInfo, buffer.handle, CL_MEM_CONTEXT);
  const cl_mem copy = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, buffer.size, nullptr, &status);
  if (!copy) return status;
  cl_event copied;
  status = driver.clEnqueueCopyBuffer(queue_, buffer.handle, copy, 0, 0, buffer.size, waitFor.size(), listOf(waitFor),
                                      &copied);
  if (status == CL_SUCCESS) {
    status = driver.clEnqueueReadBuffer(queue_, copy, CL_FALSE, 0, buffer.size, into, 1, &copied, done);
  }
  driver.clReleaseMemObject(copy);
  return status;
}

Events Snapshot::read(Moment moment, Events waitFor) {
  for (const Buffer& buffer : buffers_) {
    if (!problem_.empty()) break;
    cl_event done;
    const cl_int status = enqueueRead(buffer, buffer.contents[moment].get(), waitFor, &done);
    if (status == CL_SUCCESS) {
      waitFor = {done};
    } else {
      problem_ = "A buffer could not be read: OpenCL error " + std::to_string(status) + '.';
    }
  }
  return waitFor;
}

void Snapshot::writeContents() {
  for (size_t at = 0; at < buffers_.size() && problem_.empty(); at++) {
    const Buffer& buffer = buffers_[at];
    const std::string name = stem_ + '.' + std::to_string(at);
    const std::string_view input(buffer.contents[before].get(), buffer.size);
    const std::string_view output(buffer.contents[after].get(), buffer.size);
    int error = spool::write(name + ".before", input);
    if (!error && output != input) error = spool::write(name + ".after", output);
    if (error) problem_ = std::string("Its buffers could not be written: ") + std::strerror(error) + '.';
  }
}

void Snapshot::save(cl_int status) {
  std::call_once(ended_, [&] {
    if (status != CL_COMPLETE) problem_ = "It failed with OpenCL error " + std::to_string(status) + '.';
    writeContents();
    std::vector<Json> buffers;
    for (const Buffer& buffer : buffers_) {
      buffers.push_back(Json::object({{"whole", std::to_string(reinterpret_cast<uintptr_t>(buffer.whole))},
                                      {"offset", buffer.offset},
                                      {"size", buffer.size}}));
    }
    description_.emplace_back("buffers", Json::list(buffers));
    description_.emplace_back("problem", problem_);
    spool::write(stem_ + ".json", Json::object(description_).encoded());
    description_.clear();
    // After a failure, a read may still be writing to them.
    if (status == CL_COMPLETE) buffers_.clear();
  });
}

void Snapshot::discard() {
  description_.clear();
  buffers_.clear();
}

}  // namespace zescope::capture
