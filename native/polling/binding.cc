#include "polling/binding.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/js_values.h"
#include "polling/poller.h"

namespace zescope::polling {
namespace {

Json describe(const Card& card) {
  Values sensors;
  for (const auto& sensor : card.sensors) {
    Values fields;
    Json::Fields sources;
    std::set<std::string_view> named;
    for (const auto& reader : sensor.readers) {
      for (const char* field : reader.fields) {
        if (named.insert(field).second) fields.emplace_back(field);
        if (reader.source) sources.emplace_back(field, reader.source);
      }
    }
    sensors.push_back(Json::object({{"kind", sensor.kind},
                                    {"tile", sensor.tile ? Json(*sensor.tile) : Json()},
                                    {"name", sensor.name},
                                    {"constants", Json::object(sensor.constants)},
                                    {"fields", Json::list(fields)},
                                    {"sources", Json::object(sources)}}));
  }
  return Json::object({{"uuid", card.uuid},
                       {"name", card.name},
                       {"identity", Json::object(card.identity)},
                       {"tileUuids", Json::list(card.tileUuids)},
                       {"sensors", Json::list(sensors)},
                       {"unlisted", Json::object(card.unlisted)}});
}

class Driver {
 public:
  explicit Driver(std::vector<Card> (*discover)()) : discover_(discover) {}

  Napi::Value cards(const Napi::CallbackInfo& info) {
    Values described;
    for (const auto& card : discovered()) described.push_back(describe(card));
    return Napi::String::New(info.Env(), Json::list(described).encoded());
  }

  Napi::Value start(const Napi::CallbackInfo& info) {
    const auto& card = discovered().at(info[1].As<Napi::Number>().Uint32Value());
    const auto positions = info[2].As<Napi::Array>();
    std::vector<Sensor> sensors;
    for (uint32_t position = 0; position < positions.Length(); position++) {
      sensors.push_back(card.sensors.at(positions.Get(position).As<Napi::Number>().Uint32Value()));
    }
    const std::chrono::milliseconds period(info[3].As<Napi::Number>().Int64Value());
    pollers_[info[0].As<Napi::String>()] = std::make_unique<Poller>(std::move(sensors), period);
    return info.Env().Undefined();
  }

  Napi::Value drain(const Napi::CallbackInfo& info) {
    Json::Fields drained;
    for (const auto& [id, poller] : pollers_) drained.emplace_back(id, poller->drain());
    return Napi::String::New(info.Env(), Json::object(drained).encoded());
  }

  Napi::Value longestBusyMs(const Napi::CallbackInfo& info) {
    double longest = 0;
    for (const auto& [id, poller] : pollers_) longest = std::max(longest, poller->busyMs());
    return Napi::Number::New(info.Env(), longest);
  }

  Napi::Value stop(const Napi::CallbackInfo& info) {
    pollers_.erase(info[0].As<Napi::String>());
    return info.Env().Undefined();
  }

  Napi::Value stopAll(const Napi::CallbackInfo& info) {
    constexpr std::chrono::milliseconds kTimeout{500};
    const bool stopped = std::ranges::all_of(pollers_, [&](auto& entry) { return entry.second->stop(kTimeout); });
    pollers_.clear();
    return Napi::Boolean::New(info.Env(), stopped);
  }

 private:
  const std::vector<Card>& discovered() {
    if (!cards_) cards_ = discover_();
    return *cards_;
  }

  std::vector<Card> (*discover_)();
  std::optional<std::vector<Card>> cards_;
  std::map<std::string, std::unique_ptr<Poller>> pollers_;
};

}  // namespace

void exportPolling(Napi::Env env, Napi::Object exports, std::vector<Card> (*discover)()) {
  const auto driver = std::make_shared<Driver>(discover);
  const auto offer = [&](const char* name, Napi::Value (Driver::*method)(const Napi::CallbackInfo&)) {
    exports.Set(name, Napi::Function::New(env, [=](const Napi::CallbackInfo& info) {
                  return keepingCodes(info.Env(), [&] { return (*driver.*method)(info); });
                }));
  };
  offer("cards", &Driver::cards);
  offer("start", &Driver::start);
  offer("drain", &Driver::drain);
  offer("longestBusyMs", &Driver::longestBusyMs);
  offer("stop", &Driver::stop);
  offer("stopAll", &Driver::stopAll);
}

}  // namespace zescope::polling
