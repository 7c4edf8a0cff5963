#include "common/js_values.h"
#include "level-zero/sysman/card.h"
#include "level-zero/sysman/frequency.h"
#include "polling/binding.h"

namespace {

using namespace zescope::sysman;

const Device& deviceNamed(const std::string& uuid) {
  for (const auto& device : Device::all()) {
    if (device.uuid() == uuid) return device;
  }
  throw std::runtime_error("Sysman does not list the device " + uuid + ".");
}

Napi::Value frequencyDomains(const Napi::CallbackInfo& info) {
  const Device& device = deviceNamed(info[0].As<Napi::String>());
  const auto domains = device.gate()->pass([&] { return describeFrequencyDomains(device); });
  return Napi::String::New(info.Env(), domains.encoded());
}

void setRange(const Napi::CallbackInfo& info) {
  const Device& device = deviceNamed(info[0].As<Napi::String>());
  const auto set = [&] {
    setFrequencyRange(device, info[1].As<Napi::Number>().Uint32Value(), info[2].As<Napi::Number>(),
                      info[3].As<Napi::Number>());
  };
  zescope::keepingCodes(info.Env(), [&] { device.gate()->pass(set); });
}

// Level Zero does not list these.
Napi::Value wedgedGpus(const Napi::CallbackInfo& info) {
  using zescope::Json;
  std::vector<Json> wedged;
  for (const auto& gpu : zescope::kernel::Gpu::all()) {
    if (gpu.health() != zescope::kernel::Health::wedged) continue;
    uint8_t id[16];
    std::ranges::copy(gpu.uuid(), id);
    wedged.push_back(Json::object({{"uuid", zescope::ze::formatUuid(id)}, {"pciAddress", gpu.address}}));
  }
  return Napi::String::New(info.Env(), Json::list(wedged).encoded());
}

Napi::Object init(Napi::Env env, Napi::Object exports) {
  zescope::polling::exportPolling(env, exports, discoverCards);
  exports.Set("frequencyDomains", Napi::Function::New(env, frequencyDomains));
  exports.Set("setRange", Napi::Function::New(env, setRange));
  exports.Set("wedgedGpus", Napi::Function::New(env, wedgedGpus));
  return exports;
}

}  // namespace

NODE_API_MODULE(sysman, init)
