// The JavaScript face of this folder. server/kernels/runner/level-zero/addon.ts has its types.
#include <napi.h>

#include <algorithm>
#include <map>
#include <memory>

#include "common/js_values.h"
#include "level-zero/launch/image.h"
#include "level-zero/launch/query.h"
#include "level-zero/metrics/calculate.h"

namespace zescope::launch {
namespace {

using Info = const Napi::CallbackInfo&;

Sizes sizesOf(const Napi::Value& value) {
  const auto array = value.As<Napi::Array>();
  return {uintOf(array[0U]), uintOf(array[1U]), uintOf(array[2U])};
}

std::vector<uint32_t> listOf(const Napi::Value& value) {
  const auto array = value.As<Napi::Array>();
  std::vector<uint32_t> list;
  for (uint32_t at = 0; at < array.Length(); at++) list.push_back(uintOf(array[at]));
  return list;
}

Napi::Object numbers(Napi::Env env, std::initializer_list<std::pair<const char*, uint64_t>> members) {
  auto object = Napi::Object::New(env);
  for (const auto& [name, value] : members) object[name] = static_cast<double>(value);
  return object;
}

Napi::Object toJs(Napi::Env env, const Timestamps& timestamps) {
  auto object = numbers(env, {{"elapsedNs", timestamps.elapsedNs}});
  object["startTicks"] = Napi::BigInt::New(env, timestamps.kernel.kernelStart);
  object["endTicks"] = Napi::BigInt::New(env, timestamps.kernel.kernelEnd);
  if (!timestamps.hostNsAndTicks) return object;
  auto anchor = Napi::Object::New(env);
  anchor["hostNs"] = Napi::BigInt::New(env, timestamps.hostNsAndTicks->first);
  anchor["ticks"] = Napi::BigInt::New(env, timestamps.hostNsAndTicks->second);
  object["anchor"] = anchor;
  return object;
}

Napi::Array toJs(Napi::Env env, const Report& report) {
  auto columns = Napi::Array::New(env);
  for (uint32_t index = 0; index < report.metrics.size(); index++) {
    const auto& value = report.values[index];
    auto column = Napi::Object::New(env);
    column["name"] = Napi::String::New(env, report.metrics[index].name);
    column["unit"] = Napi::String::New(env, report.metrics[index].resultUnits);
    column["value"] = value.type == ZET_VALUE_TYPE_UINT64 ? Napi::Value(Napi::BigInt::New(env, value.value.ui64))
                                                          : Napi::Number::New(env, ze::valueAs<double>(value));
    columns[index] = column;
  }
  return columns;
}

// The first visible tile of a card, with the kernels and buffers made on it, which JavaScript knows by number.
class Session : public Napi::ObjectWrap<Session> {
 public:
  explicit Session(Info info) : ObjectWrap(info) {
    const auto cards = ze::cards();
    const auto card = std::ranges::find(cards, info[0].As<Napi::String>().Utf8Value(), &ze::Card::uuid);
    if (card == cards.end()) throw std::runtime_error("Level Zero no longer lists the device");
    const auto& [tile, device] = *card->tiles.begin();
    if (card->tileCount > 1) tile_ = tile;
    engine_ = std::make_unique<Engine>(device);
  }

  static Napi::Function define(Napi::Env env) {
    return DefineClass(
        env, "Session",
        {InstanceMethod<&Session::describe>("describe"), InstanceMethod<&Session::createKernel>("createKernel"),
         InstanceMethod<&Session::setValue>("setValue"), InstanceMethod<&Session::setBuffer>("setBuffer"),
         InstanceMethod<&Session::setLocal>("setLocal"), InstanceMethod<&Session::launch>("launch"),
         InstanceMethod<&Session::count>("count"), InstanceMethod<&Session::createBuffer>("createBuffer"),
         InstanceMethod<&Session::write>("write"), InstanceMethod<&Session::read>("read"),
         InstanceMethod<&Session::createImage>("createImage"), InstanceMethod<&Session::writeImage>("writeImage"),
         InstanceMethod<&Session::readImage>("readImage"), InstanceMethod<&Session::setImage>("setImage"),
         InstanceMethod<&Session::setSampler>("setSampler"), InstanceMethod<&Session::release>("release"),
         InstanceMethod<&Session::copy>("copy"), InstanceMethod<&Session::close>("close")});
  }

 private:
  Engine& engine() {
    if (!engine_) throw std::runtime_error("The device is closed");
    return *engine_;
  }
  Kernel& kernel(const Napi::Value& id) { return kernels_.at(uintOf(id)); }
  Buffer& buffer(const Napi::Value& id) { return buffers_.at(uintOf(id)); }

  Napi::Value describe(Info info) {
    const auto& core = engine().device().properties;
    const Limits limits = limitsOf(engine().device());
    auto object = numbers(info.Env(), {{"deviceId", core.deviceId},
                                       {"ipVersion", limits.ipVersion},
                                       {"clockMhz", core.coreClockRate},
                                       {"eus", limits.eus},
                                       {"eusPerSubslice", core.numEUsPerSubslice},
                                       {"threadsPerEu", core.numThreadsPerEU},
                                       {"ticksPerSecond", core.timerResolution},
                                       {"timestampBits", core.timestampValidBits},
                                       {"kernelTimestampBits", core.kernelTimestampValidBits},
                                       {"maxBufferBytes", core.maxMemAllocSize},
                                       {"memoryBytes", limits.memoryBytes},
                                       {"localMemoryBytes", limits.compute.maxSharedLocalMemory},
                                       {"maxImageSize1d", limits.images.maxImageDims1D},
                                       {"maxImageSize2d", limits.images.maxImageDims2D},
                                       {"maxImageSize3d", limits.images.maxImageDims3D},
                                       {"maxGroupSize", limits.compute.maxTotalGroupSize},
                                       {"maxGroupSizeX", limits.compute.maxGroupSizeX},
                                       {"maxGroupSizeY", limits.compute.maxGroupSizeY},
                                       {"maxGroupSizeZ", limits.compute.maxGroupSizeZ}});
    object["fp16"] = (limits.modules & ZE_DEVICE_MODULE_FLAG_FP16) != 0;
    object["fp64"] = (limits.modules & ZE_DEVICE_MODULE_FLAG_FP64) != 0;
    object["int64Atomics"] = (limits.modules & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS) != 0;
    object["tile"] = tile_ ? Napi::Value::From(info.Env(), *tile_) : info.Env().Null();
    return object;
  }

  Napi::Value createKernel(Info info) try {
    const std::string flags = info[1].As<Napi::String>(), name = info[2].As<Napi::String>();
    const std::string source = info[0].IsString() ? info[0].As<Napi::String>().Utf8Value() : "";
    const Code code = info[0].IsString()
                          ? Code{{reinterpret_cast<const uint8_t*>(source.c_str()), source.size() + 1}, true}
                          : Code{bytesOf(info[0])};
    const Kernel& created = kernels_.try_emplace(++lastId_, engine(), code, flags, name).first->second;
    const auto& made = created.properties();
    return numbers(info.Env(), {{"id", lastId_},
                                {"simdWidth", made.maxSubgroupSize},
                                {"registers", created.registers()},
                                {"spillBytes", made.spillMemSize},
                                {"privateBytes", made.privateMemSize},
                                {"localBytes", made.localMemSize},
                                {"maxGroupSize", made.maxNumSubgroups * made.maxSubgroupSize}});
  } catch (const BuildFailure& failure) {
    auto object = Napi::Object::New(info.Env());
    object["log"] = failure.what();
    return object;
  }

  void setValue(Info info) {
    const auto value = bytesOf(info[2]);
    kernel(info[0]).setArgument(uintOf(info[1]), value.size(), value.data());
  }

  void setBuffer(Info info) {
    const void* address = buffer(info[2]).at(sizeOf(info[3]), 0);
    kernel(info[0]).setArgument(uintOf(info[1]), sizeof address, &address);
  }

  void setImage(Info info) {
    const ze_image_handle_t image = images_.at(uintOf(info[2])).get();
    kernel(info[0]).setArgument(uintOf(info[1]), sizeof image, &image);
  }

  void setSampler(Info info) {
    const auto settings = listOf(info[2]);
    if (!samplers_.contains(settings))
      samplers_.emplace(settings, createSampler(engine(), settings.at(0), settings.at(1), settings.at(2)));
    const ze_sampler_handle_t sampler = samplers_.at(settings).get();
    kernel(info[0]).setArgument(uintOf(info[1]), sizeof sampler, &sampler);
  }

  void setLocal(Info info) { kernel(info[0]).setArgument(uintOf(info[1]), sizeOf(info[2]), nullptr); }

  Napi::Value launch(Info info) { return toJs(info.Env(), kernel(info[0]).launch(sizesOf(info[1]), sizesOf(info[2]))); }

  Napi::Value count(Info info) {
    const auto names = info[3].As<Napi::Array>();
    std::vector<std::string> groups;
    for (uint32_t index = 0; index < names.Length(); index++) groups.push_back(names.Get(index).As<Napi::String>());
    return keepingCodes(info.Env(), [&] {
      Queries queries(engine(), groups);
      auto result = toJs(info.Env(), kernel(info[0]).launch(sizesOf(info[1]), sizesOf(info[2]), &queries));
      auto reports = Napi::Array::New(info.Env());
      for (const Report& report : queries.reports()) reports[reports.Length()] = toJs(info.Env(), report);
      result["reports"] = reports;
      return result;
    });
  }

  Napi::Value createBuffer(Info info) {
    buffers_.try_emplace(++lastId_, engine(), sizeOf(info[0]));
    return Napi::Value::From(info.Env(), lastId_);
  }

  void write(Info info) {
    const auto from = bytesOf(info[2]);
    engine().copy(buffer(info[0]).at(sizeOf(info[1]), from.size()), from.data(), from.size());
  }

  void read(Info info) {
    const auto into = bytesOf(info[2]);
    engine().copy(into.data(), buffer(info[0]).at(sizeOf(info[1]), into.size()), into.size());
  }

  void copy(Info info) {
    const size_t bytes = sizeOf(info[4]);
    engine().copy(buffer(info[2]).at(sizeOf(info[3]), bytes), buffer(info[0]).at(sizeOf(info[1]), bytes), bytes);
  }

  Napi::Value createImage(Info info) {
    const auto given = listOf(info[1]);
    const auto swizzle = [&](size_t at) { return static_cast<ze_image_format_swizzle_t>(given.at(2 + at)); };
    const ze_image_format_t format{static_cast<ze_image_format_layout_t>(given.at(0)),
                                   static_cast<ze_image_format_type_t>(given.at(1)),
                                   swizzle(0),
                                   swizzle(1),
                                   swizzle(2),
                                   swizzle(3)};
    images_.try_emplace(++lastId_, engine(), listOf(info[0]), format, sizeOf(info[2]));
    return Napi::Value::From(info.Env(), lastId_);
  }

  void writeImage(Info info) { images_.at(uintOf(info[0])).write(bytesOf(info[1])); }
  void readImage(Info info) { images_.at(uintOf(info[0])).read(bytesOf(info[1])); }

  void release(Info info) {
    images_.erase(uintOf(info[0]));
    kernels_.erase(uintOf(info[0]));
    buffers_.erase(uintOf(info[0]));
  }

  void close(Info) {
    kernels_.clear();
    buffers_.clear();
    images_.clear();
    samplers_.clear();
    engine_.reset();
  }

  std::unique_ptr<Engine> engine_;
  std::optional<uint32_t> tile_;
  std::map<uint32_t, Buffer> buffers_;
  std::map<uint32_t, Image> images_;
  std::map<std::vector<uint32_t>, Sampler> samplers_;
  std::map<uint32_t, Kernel> kernels_;
  uint32_t lastId_ = 0;
};

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  exports["Session"] = Session::define(env);
  return exports;
}

}  // namespace

NODE_API_MODULE(launch, initialize)

}  // namespace zescope::launch
