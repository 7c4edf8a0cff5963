// OpenCL for server/kernels/runner/opencl/. Objects are known to JavaScript by number, and released when it says so.
#include <napi.h>

#include <chrono>
#include <map>
#include <thread>

#include "common/js_values.h"
#include "common/raw_clock.h"
#include "opencl/queue.h"

namespace zescope::opencl {
namespace {

std::vector<size_t> sizesOf(const Napi::Value& value) {
  const auto array = value.As<Napi::Array>();
  std::vector<size_t> sizes;
  for (uint32_t at = 0; at < array.Length(); at++) sizes.push_back(sizeOf(array.Get(at)));
  return sizes;
}

Napi::Value bufferOf(Napi::Env env, const std::string& bytes) {
  return Napi::Buffer<char>::Copy(env, bytes.data(), bytes.size());
}

class QueueObject : public Napi::ObjectWrap<QueueObject> {
 public:
  static Napi::Function define(Napi::Env env) {
    return DefineClass(
        env, "Queue",
        {InstanceMethod<&QueueObject::createBuffer>("createBuffer"),
         InstanceMethod<&QueueObject::createView>("createView"), InstanceMethod<&QueueObject::write>("write"),
         InstanceMethod<&QueueObject::read>("read"), InstanceMethod<&QueueObject::copy>("copy"),
         InstanceMethod<&QueueObject::build>("build"), InstanceMethod<&QueueObject::kernelInfo>("kernelInfo"),
         InstanceMethod<&QueueObject::launch>("launch"), InstanceMethod<&QueueObject::createImage>("createImage"),
         InstanceMethod<&QueueObject::release>("release")});
  }

  explicit QueueObject(const Napi::CallbackInfo& info) : ObjectWrap(info), queue_(devices().at(sizeOf(info[0]))) {}

 private:
  template <typename Object>
  Napi::Value keep(std::map<size_t, Object>& objects, Object object) {
    objects.emplace(++lastId_, std::move(object));
    return Napi::Number::New(Env(), static_cast<double>(lastId_));
  }

  const Buffer& buffer(const Napi::Value& id) const { return buffers_.at(sizeOf(id)); }

  Napi::Value createBuffer(const Napi::CallbackInfo& info) {
    return keep(buffers_, queue_.createBuffer(sizeOf(info[0]), textOf(info[1])));
  }

  Napi::Value createView(const Napi::CallbackInfo& info) {
    return keep(buffers_, Queue::createView(buffer(info[0]), sizeOf(info[1]), sizeOf(info[2])));
  }

  Napi::Value createImage(const Napi::CallbackInfo& info) {
    return keep(buffers_, queue_.createImage(sizesOf(info[0]), {uintOf(info[1]), uintOf(info[2])}, sizeOf(info[3])));
  }

  cl_sampler sampler(const std::vector<size_t>& settings) {
    Sampler& held = samplers_[settings];
    if (!held) held = queue_.createSampler(settings.at(0), settings.at(1), settings.at(2));
    return held.get();
  }

  void write(const Napi::CallbackInfo& info) { queue_.write(buffer(info[0]), sizeOf(info[1]), bytesOf(info[2])); }
  void read(const Napi::CallbackInfo& info) { queue_.read(buffer(info[0]), sizeOf(info[1]), bytesOf(info[2])); }

  void copy(const Napi::CallbackInfo& info) {
    queue_.copy(buffer(info[0]), buffer(info[1]), sizeOf(info[2]), sizeOf(info[3]));
  }

  Napi::Value build(const Napi::CallbackInfo& info) {
    const Build built = info[0].IsString() ? queue_.build(textOf(info[0]), textOf(info[1]))
                                           : queue_.build(bytesOf(info[0]), textOf(info[1]));
    auto result = Napi::Object::New(Env());
    result.Set("log", built.log);
    if (built.program) result.Set("kernel", keep(kernels_, Queue::createKernel(built.program, textOf(info[2]))));
    return result;
  }

  Napi::Value kernelInfo(const Napi::CallbackInfo& info) {
    return bufferOf(Env(), queue_.kernelInfo(kernels_.at(sizeOf(info[0])), uintOf(info[1])));
  }

  // An argument is a value's bytes, {buffer}, {sampler} or {localBytes}.
  cl_int setArgument(cl_kernel kernel, cl_uint index, const Napi::Object& argument) {
    if (argument.IsTypedArray())
      return api().clSetKernelArg(kernel, index, bytesOf(argument).size(), bytesOf(argument).data());
    if (argument.Has("localBytes"))
      return api().clSetKernelArg(kernel, index, sizeOf(argument.Get("localBytes")), nullptr);
    if (argument.Has("sampler")) {
      const cl_sampler handle = sampler(sizesOf(argument.Get("sampler")));
      return api().clSetKernelArg(kernel, index, sizeof handle, &handle);
    }
    cl_mem memory = buffer(argument.Get("buffer")).memory.get();
    return api().clSetKernelArg(kernel, index, sizeof(cl_mem), &memory);
  }

  Napi::Value launch(const Napi::CallbackInfo& info) {
    const Kernel& kernel = kernels_.at(sizeOf(info[0]));
    const auto arguments = info[1].As<Napi::Array>();
    for (uint32_t index = 0; index < arguments.Length(); index++) {
      check("clSetKernelArg", setArgument(kernel.get(), index, arguments.Get(index).As<Napi::Object>()));
    }
    return Napi::Number::New(Env(), static_cast<double>(queue_.launch(kernel, sizesOf(info[2]), sizesOf(info[3]))));
  }

  void release(const Napi::CallbackInfo& info) {
    kernels_.erase(sizeOf(info[0]));
    buffers_.erase(sizeOf(info[0]));
  }

  Queue queue_;
  std::map<size_t, Buffer> buffers_;
  std::map<std::vector<size_t>, Sampler> samplers_;
  std::map<size_t, Kernel> kernels_;
  size_t lastId_ = 0;
};

Napi::Value deviceCount(const Napi::CallbackInfo& info) {
  return Napi::Number::New(info.Env(), static_cast<double>(devices().size()));
}

Napi::Value deviceProperty(const Napi::CallbackInfo& info) {
  return bufferOf(info.Env(), deviceInfo(devices().at(sizeOf(info[0])), uintOf(info[1])));
}

#if defined(__x86_64__)
// Loading the driver takes long enough to measure the counter's rate over.
const std::pair<uint64_t, uint64_t> kAtLoad{rawClockNs(), __builtin_ia32_rdtsc()};
constexpr uint64_t kLeastNs = 10'000'000;
#endif

// The counter that kernels read on this CPU ticks at a fixed rate, which is not the clock that OpenCL reports.
Napi::Value cpuCounterRate(const Napi::CallbackInfo& info) {
#if defined(__x86_64__)
  const auto [startNs, start] = kAtLoad;
  std::this_thread::sleep_for(std::chrono::nanoseconds(static_cast<int64_t>(startNs + kLeastNs - rawClockNs())));
  const auto elapsedNs = static_cast<double>(rawClockNs() - startNs);
  return Napi::Number::New(info.Env(), static_cast<double>(__builtin_ia32_rdtsc() - start) * 1e9 / elapsedNs);
#elif defined(__aarch64__)
  uint64_t rate = 0;
  asm volatile("mrs %0, cntfrq_el0" : "=r"(rate));
  return Napi::Number::New(info.Env(), static_cast<double>(rate));
#else
  return info.Env().Undefined();
#endif
}

Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("deviceCount", Napi::Function::New(env, deviceCount));
  exports.Set("deviceProperty", Napi::Function::New(env, deviceProperty));
  exports.Set("cpuCounterRate", Napi::Function::New(env, cpuCounterRate));
  exports.Set("Queue", QueueObject::define(env));
  return exports;
}

}  // namespace
}  // namespace zescope::opencl

using zescope::opencl::init;
NODE_API_MODULE(opencl, init)
