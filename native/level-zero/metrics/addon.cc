// The JavaScript face of this folder. server/drivers/level-zero/counters/addon.ts has its types.
#include <napi.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <tuple>

#include "common/js_values.h"
#include "level-zero/metrics/card_reader.h"

namespace zescope::metrics {
namespace {

template <typename Items, typename Convert>
Napi::Array arrayOf(Napi::Env env, const Items& items, Convert convert) {
  auto array = Napi::Array::New(env);
  for (const auto& item : items) array.Set(array.Length(), convert(item));
  return array;
}

Napi::Value toJs(Napi::Env env, const Column& column) {
  const auto copy = [&]<typename Value>(const std::vector<Value>& values) -> Napi::Value {
    auto array = Napi::TypedArrayOf<Value>::New(env, values.size());
    std::ranges::copy(values, array.Data());
    return array;
  };
  return std::visit(copy, column);
}

std::span<const std::byte> memoryOf(const Column& column) {
  return std::visit([](const auto& values) { return std::as_bytes(std::span(values)); }, column);
}

// As in shared/model/packed-rows.ts.
Napi::Object toJs(Napi::Env env, const Rows& rows) {
  const int64_t baseNs = rows.endNs.front();
  std::vector<double> endNs(rows.size());
  std::ranges::transform(rows.endNs, endNs.begin(), [&](int64_t ns) { return static_cast<double>(ns - baseNs); });
  std::vector arrays{std::as_bytes(std::span(endNs)), std::as_bytes(std::span(rows.durationNs))};
  std::string types;
  for (const auto& column : rows.columns) {
    arrays.push_back(memoryOf(column));
    types += static_cast<char>('0' + column.index());
  }
  const auto paddedSize = [](std::span<const std::byte> array) { return (array.size() + 7) / 8 * 8; };
  auto bytes = Napi::Buffer<uint8_t>::New(
      env, std::transform_reduce(arrays.begin(), arrays.end(), size_t{0}, std::plus(), paddedSize));
  auto* next = bytes.Data();
  for (const auto array : arrays) {
    std::memcpy(next, array.data(), array.size());
    next += paddedSize(array);
  }
  auto object = Napi::Object::New(env);
  object["baseNs"] = Napi::BigInt::New(env, baseNs);
  object["length"] = static_cast<double>(rows.size());
  object["types"] = types;
  object["bytes"] = bytes;
  return object;
}

Napi::Object toJs(Napi::Env env, const Gap& gap) {
  auto object = Napi::Object::New(env);
  object["startNs"] = Napi::BigInt::New(env, gap.startNs);
  object["endNs"] = Napi::BigInt::New(env, gap.endNs);
  object["lostRows"] = static_cast<double>(gap.lostReports);
  return object;
}

Napi::Object toJs(Napi::Env env, const std::string& device, const Delivery& delivery) {
  const auto& reading = delivery.reading;
  auto object = Napi::Object::New(env);
  object["device"] = device;
  object["tile"] = delivery.tile ? Napi::Value::From(env, *delivery.tile) : env.Null();
  object["group"] = delivery.group;
  object["gaps"] = arrayOf(env, reading.gaps, [&](const Gap& gap) { return toJs(env, gap); });
  object["mergedReports"] = static_cast<double>(reading.mergedReports);
  object["samplesLost"] = reading.samplesLost;
  object["placedByArrival"] = reading.placedByArrival;
  if (reading.rows.size() > 0) object["rows"] = toJs(env, reading.rows);
  if (!reading.byAddress.empty())
    object["byAddress"] = arrayOf(env, reading.byAddress, [&](const Column& column) { return toJs(env, column); });
  if (!delivery.failure.empty()) object["failure"] = delivery.failure;
  if (delivery.deviceLost) object["deviceLost"] = true;
  return object;
}

Napi::Object toJs(Napi::Env env, const ze::Card& card) {
  const auto& device = card.tiles.begin()->second;
  ze_driver_properties_t driver{ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
  ZE_CALL(zeDriverGetProperties, device.driver, &driver);
  auto object = Napi::Object::New(env);
  object["uuid"] = card.uuid;
  if (!card.pciAddress.empty()) object["pciAddress"] = card.pciAddress;
  object["name"] = std::string(device.properties.name);
  object["vendorId"] = device.properties.vendorId;
  object["driverVersion"] = driver.driverVersion;
  object["tiles"] = card.tileCount;
  object["visibleTiles"] = arrayOf(env, card.tiles, [](const auto& tile) { return tile.first; });
  return object;
}

Napi::Object toJs(Napi::Env env, const zet_metric_properties_t& metric) {
  auto object = Napi::Object::New(env);
  object["name"] = std::string(metric.name);
  object["description"] = std::string(metric.description);
  object["component"] = std::string(metric.component);
  object["unit"] = std::string(metric.resultUnits);
  object["metricType"] = static_cast<uint32_t>(metric.metricType);
  object["valueType"] = static_cast<uint32_t>(metric.resultType);
  return object;
}

// Lists a metric once, however many groups hold it.
Napi::Object catalogueOf(Napi::Env env, ze_device_handle_t device) {
  auto metrics = Napi::Array::New(env);
  std::map<std::tuple<std::string, std::string, uint32_t, uint32_t>, uint32_t> positions;
  const auto positionOf = [&](const zet_metric_properties_t& metric) {
    const auto [entry, isNew] = positions.try_emplace(
        {metric.name, metric.resultUnits, metric.metricType, metric.resultType}, metrics.Length());
    if (isNew) metrics.Set(entry->second, toJs(env, metric));
    return entry->second;
  };
  auto catalogue = Napi::Object::New(env);
  catalogue["groups"] = arrayOf(env, ze::groupsOf(device), [&](const ze::Group& group) {
    auto object = Napi::Object::New(env);
    object["name"] = std::string(group.properties.name);
    object["description"] = std::string(group.properties.description);
    object["domain"] = group.properties.domain;
    object["time"] = group.offers(ze::Sampling::time);
    object["event"] = group.offers(ze::Sampling::event);
    object["metrics"] = arrayOf(env, ze::metricsOf(group), positionOf);
    return object;
  });
  catalogue["metrics"] = metrics;
  return catalogue;
}

std::vector<Combine> rulesFrom(Napi::Array names) {
  static const std::map<std::string, Combine> kRules = {{"add-counts", Combine::addCounts},
                                                        {"add-rates", Combine::addRates},
                                                        {"average", Combine::average},
                                                        {"any-bit", Combine::anyBit},
                                                        {"first-tile", Combine::firstTile}};
  std::vector<Combine> rules;
  for (uint32_t i = 0; i < names.Length(); i++) rules.push_back(kRules.at(names.Get(i).ToString()));
  return rules;
}

class MetricsAddon : public Napi::Addon<MetricsAddon> {
 public:
  MetricsAddon(Napi::Env, Napi::Object exports) {
    DefineAddon(exports, {
                             InstanceMethod("cards", &MetricsAddon::cards),
                             InstanceMethod("hasLibrary", &MetricsAddon::hasLibrary),
                             InstanceMethod("catalogue", &MetricsAddon::catalogue),
                             InstanceMethod("onRead", &MetricsAddon::onRead),
                             InstanceMethod("open", &MetricsAddon::open),
                             InstanceMethod("close", &MetricsAddon::close),
                             InstanceMethod("flush", &MetricsAddon::flush),
                             InstanceMethod("take", &MetricsAddon::take),
                             InstanceMethod("free", &MetricsAddon::freeBuffer),
                             InstanceMethod("busyForNs", &MetricsAddon::busyForNs),
                             InstanceMethod("shutDown", &MetricsAddon::shutDown),
                         });
  }

 private:
  Napi::Value cards(const Napi::CallbackInfo& info) {
    return arrayOf(info.Env(), keepingCodes(info.Env(), [&] { return allCards(); }),
                   [&](const ze::Card& card) { return toJs(info.Env(), card); });
  }

  Napi::Value hasLibrary(const Napi::CallbackInfo& info) {
    const std::string name = info[0].ToString();
    return Napi::Boolean::New(info.Env(), dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr);
  }

  Napi::Value catalogue(const Napi::CallbackInfo& info) {
    return catalogueOf(info.Env(), cardNamed(info[0].ToString()).tiles.at(info[1].ToNumber()).handle);
  }

  // Calls that would wait behind another are dropped, since that one takes their rows too, or calls again.
  void onRead(const Napi::CallbackInfo& info) {
    onRead_ = Napi::ThreadSafeFunction::New(info.Env(), info[0].As<Napi::Function>(), "onRead", 1, 1);
    onRead_.Unref(info.Env());
  }

  Napi::Value open(const Napi::CallbackInfo& info) {
    const std::string uuid = info[0].ToString();
    const auto grant = keepingCodes(info.Env(), [&] {
      if (!readers_.contains(uuid))
        readers_.emplace(uuid, std::make_unique<CardReader>(cardNamed(uuid), [this] { onRead_.NonBlockingCall(); }));
      return readers_[uuid]->open(info[1].ToNumber(), info[2].ToString(), info[3].ToNumber(),
                                  rulesFrom(info[4].As<Napi::Array>()));
    });
    auto object = Napi::Object::New(info.Env());
    object["periodNs"] = grant.periodNs;
    object["alignment"] = grant.exactlyAligned ? "exact" : "approximate";
    return object;
  }

  void close(const Napi::CallbackInfo& info) {
    const auto reader = readers_.find(info[0].ToString());
    if (reader != readers_.end()) reader->second->close(info[1].ToNumber(), info[2].ToString());
  }

  void flush(const Napi::CallbackInfo& info) {
    const auto reader = readers_.find(info[0].ToString());
    if (reader != readers_.end()) reader->second->flush();
  }

  Napi::Value take(const Napi::CallbackInfo& info) {
    const size_t enoughValues = info[0].IsUndefined() ? SIZE_MAX : sizeOf(info[0]);
    auto deliveries = Napi::Array::New(info.Env());
    for (auto& [uuid, reader] : readers_) {
      for (const auto& delivery : reader->take(enoughValues))
        deliveries.Set(deliveries.Length(), toJs(info.Env(), uuid, delivery));
    }
    return deliveries;
  }

  void freeBuffer(const Napi::CallbackInfo& info) { info[0].As<Napi::ArrayBuffer>().Detach(); }

  Napi::Value busyForNs(const Napi::CallbackInfo& info) {
    int64_t longest = 0;
    for (const auto& [uuid, reader] : readers_) longest = std::max(longest, reader->busyForNs());
    return Napi::Number::New(info.Env(), static_cast<double>(longest));
  }

  void shutDown(const Napi::CallbackInfo&) { readers_.clear(); }

  const std::vector<ze::Card>& allCards() {
    if (!cards_) cards_ = ze::cards();
    return *cards_;
  }

  // The driver lists its devices once, so one that is missing from a new process was lost.
  const ze::Card& cardNamed(const std::string& uuid) {
    const auto card = std::ranges::find(allCards(), uuid, &ze::Card::uuid);
    if (card == allCards().end()) throw ze::Error("zeDeviceGet", ZE_RESULT_ERROR_DEVICE_LOST);
    return *card;
  }

  std::optional<std::vector<ze::Card>> cards_;
  Napi::ThreadSafeFunction onRead_;
  std::map<std::string, std::unique_ptr<CardReader>> readers_;
};

}  // namespace
}  // namespace zescope::metrics

using zescope::metrics::MetricsAddon;
NODE_API_ADDON(MetricsAddon)
