#include "capture/snapshot.h"

#include <algorithm>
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
    const auto sampler = samplerIn(argument);
    described[index] = Json::object({{"size", argument.size},
                                     {"value", argument.value},
                                     {"buffer", buffer ? Json(add(buffer)) : Json()},
                                     {"sampler", Json::list({sampler.begin(), sampler.end()})}});
  }
  return Json::list(described);
}

// Its size becomes that of its pixels alone, without the padding between its rows.
void Snapshot::measureImage(Buffer& image) {
  const auto size = [&](cl_image_info name) {
    return std::max<size_t>(1, info<size_t>(driver.clGetImageInfo, image.handle, name));
  };
  image.region = {size(CL_IMAGE_WIDTH), size(CL_IMAGE_HEIGHT), size(CL_IMAGE_DEPTH)};
  image.format = info<cl_image_format>(driver.clGetImageInfo, image.handle, CL_IMAGE_FORMAT);
  image.size = size(CL_IMAGE_ELEMENT_SIZE) * image.region[0] * image.region[1] * image.region[2];
}

// Two handles of the same bytes are one buffer.
size_t Snapshot::add(cl_mem handle) {
  const auto parent = info<cl_mem>(driver.clGetMemObjectInfo, handle, CL_MEM_ASSOCIATED_MEMOBJECT);
  Buffer buffer{handle, parent ? parent : handle, info<size_t>(driver.clGetMemObjectInfo, handle, CL_MEM_OFFSET),
                info<size_t>(driver.clGetMemObjectInfo, handle, CL_MEM_SIZE)};
  if (info<cl_mem_object_type>(driver.clGetMemObjectInfo, handle, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
    measureImage(buffer);
  for (size_t at = 0; at < buffers_.size(); at++) {
    const Buffer& other = buffers_[at];
    if (other.handle != handle && (other.region[0] || buffer.region[0])) continue;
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
  constexpr size_t kOrigin[3] = {};
  const size_t* region = buffer.region[0] ? buffer.region.data() : nullptr;
  if (isReadableByHost(buffer.handle) && isReadableByHost(buffer.whole)) {
    if (region)
      return driver.clEnqueueReadImage(queue_, buffer.handle, CL_FALSE, kOrigin, region, 0, 0, into, waitFor.size(),
                                       listOf(waitFor), done);
    return driver.clEnqueueReadBuffer(queue_, buffer.handle, CL_FALSE, 0, buffer.size, into, waitFor.size(),
                                      listOf(waitFor), done);
  }
  cl_int status;
  const auto context = info<cl_context>(driver.clGetMemObjectInfo, buffer.handle, CL_MEM_CONTEXT);
  const cl_mem copy = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, buffer.size, nullptr, &status);
  if (!copy) return status;
  cl_event copied;
  status = region ? driver.clEnqueueCopyImageToBuffer(queue_, buffer.handle, copy, kOrigin, region, 0, waitFor.size(),
                                                      listOf(waitFor), &copied)
                  : driver.clEnqueueCopyBuffer(queue_, buffer.handle, copy, 0, 0, buffer.size, waitFor.size(),
                                               listOf(waitFor), &copied);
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
      buffers.push_back(Json::object(
          {{"whole", std::to_string(reinterpret_cast<uintptr_t>(buffer.whole))},
           {"offset", buffer.offset},
           {"size", buffer.size},
           {"region", describeSizes(buffer.region.data(), 3)},
           {"format", Json::list({buffer.format.image_channel_order, buffer.format.image_channel_data_type})}}));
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
