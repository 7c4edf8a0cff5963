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
  device.gate()->pass([&] {
    setFrequencyRange(device, info[1].As<Napi::Number>().Uint32Value(), info[2].As<Napi::Number>(),
                      info[3].As<Napi::Number>());
  });
}

Napi::Object init(Napi::Env env, Napi::Object exports) {
  zescope::polling::exportPolling(env, exports, discoverCards);
  exports.Set("frequencyDomains", Napi::Function::New(env, frequencyDomains));
  exports.Set("setRange", Napi::Function::New(env, setRange));
  return exports;
}

}  // namespace

NODE_API_MODULE(sysman, init)
