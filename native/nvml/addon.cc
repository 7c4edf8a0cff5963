#include <exception>

#include "nvml/sensors.h"
#include "polling/binding.h"

// Calls a function that fills a buffer with text.
#define NVML_TEXT(name, ...)                                           \
  [&] {                                                                \
    char text[256] = {};                                               \
    NVML_CALL(name, __VA_ARGS__ __VA_OPT__(, ) text, sizeof text - 1); \
    return std::string(text);                                          \
  }()

namespace zescope::nvml {
namespace {

using namespace polling;

constexpr const char* kBrands[] = {
    "unknown",    "Quadro",       "Tesla",      "NVS",         "GRID",       "GeForce",
    "Titan",      "NVIDIA vApps", "NVIDIA vPC", "NVIDIA vCS",  "NVIDIA vWS", "NVIDIA Cloud Gaming",
    "Quadro RTX", "NVIDIA RTX",   "NVIDIA",     "GeForce RTX", "Titan RTX",
};

// Without NVML's "GPU-", it is the UUID that OpenCL gives.
std::string uuidOf(Device device) {
  auto uuid = NVML_TEXT(nvmlDeviceGetUUID, device);
  if (uuid.starts_with("GPU-")) uuid.erase(0, 4);
  for (auto& character : uuid) character = static_cast<char>(std::tolower(character));
  return uuid;
}

Json::Fields identityOf(Device device) {
  const auto address = [&] {
    const auto pci = NVML_GET(PciInfo, nvmlDeviceGetPciInfo_v3, device);
    return describePciAddress(pci.domain, pci.bus, pci.device, 0);
  };
  const auto link = [&] {
    return describeLink(NVML_GET(unsigned, nvmlDeviceGetMaxPcieLinkGeneration, device),
                        NVML_GET(unsigned, nvmlDeviceGetMaxPcieLinkWidth, device));
  };
  const auto cores = [&] {
    return std::to_string(NVML_GET(unsigned, nvmlDeviceGetNumGpuCores, device)) + " CUDA cores";
  };
  return {{"vendor", "NVIDIA"},
          {"brand", attempt([&] { return nameAt(kBrands, NVML_GET(unsigned, nvmlDeviceGetBrand, device), "Brand"); })},
          {"model", attempt([&] { return NVML_TEXT(nvmlDeviceGetName, device); })},
          {"serialNumber", attempt([&] { return NVML_TEXT(nvmlDeviceGetSerial, device); })},
          {"boardNumber", attempt([&] { return NVML_TEXT(nvmlDeviceGetBoardPartNumber, device); })},
          {"driver", attempt([&] { return NVML_TEXT(nvmlSystemGetDriverVersion); })},
          {"pciAddress", attempt(address)},
          {"pciLink", attempt(link)},
          {"topology", attempt(cores)}};
}

Card describe(Device device) {
  Card card{.uuid = uuidOf(device),
            .name = NVML_TEXT(nvmlDeviceGetName, device),
            .identity = identityOf(device),
            .sensors = sensorsOf(device)};
  try {
    card.sensors.push_back(gpmSensor(device));
  } catch (const std::runtime_error& error) {
    card.unlisted.emplace_back("gpm", polling::causeOf(error));
  }
  return card;
}

std::vector<Card> discoverCards() {
  NVML_CALL(nvmlInit_v2);
  std::vector<Card> cards;
  std::exception_ptr failure;
  const auto count = NVML_GET(unsigned, nvmlDeviceGetCount_v2);
  for (unsigned index = 0; index < count; index++) {
    try {
      cards.push_back(describe(NVML_GET(Device, nvmlDeviceGetHandleByIndex_v2, index)));
    } catch (const std::runtime_error&) {
      // The count includes cards that are lost, or that this container may not open.
      failure = std::current_exception();
    }
  }
  if (cards.empty() && failure) std::rethrow_exception(failure);
  return cards;
}

Napi::Object init(Napi::Env env, Napi::Object exports) {
  exportPolling(env, exports, discoverCards);
  return exports;
}

}  // namespace
}  // namespace zescope::nvml

using zescope::nvml::init;
NODE_API_MODULE(nvml, init)
