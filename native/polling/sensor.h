#pragma once

// Field names and units are those of shared/telemetry/quantities.ts. server/telemetry/raw.ts reads all this back.

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "common/driver_error.h"
#include "common/json.h"

namespace zescope::polling {

using Values = std::vector<Json>;

// `why` is a code that server/telemetry/reasons.ts explains.
inline Json missing(std::string_view why) {
  return Json::object({{"missing", why}});
}

inline Json causeOf(const std::exception& error) {
  const auto* failure = dynamic_cast<const DriverError*>(&error);
  return failure ? Json::object({{"call", failure->call}, {"code", failure->code}}) : Json(error.what());
}

inline Json missing(const std::exception& error) {
  return Json::object({{"missing", causeOf(error)}});
}

// Drivers answer SUCCESS with -1 for what they do not know.
inline Json known(double value, double divisor = 1) {
  return value >= 0 ? Json(value / divisor) : missing("unknown");
}

// For limits and sizes, where 0 also means unknown.
inline Json positive(double value, double divisor = 1) {
  return value > 0 ? Json(value / divisor) : missing("unknown");
}

// What `read` gives, or why it threw.
template <typename Read>
Json attempt(Read read) {
  try {
    return read();
  } catch (const std::exception& error) {
    return missing(error);
  }
}

// The growth of a counter for each tick of that counter's own clock.
class Rate {
 public:
  explicit Rate(double scale) : scale_(scale) {}

  Json next(uint64_t count, uint64_t timestamp) {
    const bool first = !started_;
    const auto rate = since(count, timestamp);
    return rate ? Json(*rate) : missing(first ? "pending" : "backwards");
  }

  // Empty for the first sample, and where the counter or its clock did not go forward.
  std::optional<double> since(uint64_t count, uint64_t timestamp) {
    auto before = std::exchange(last_, Sample{count, timestamp});
    if (!std::exchange(started_, true)) return std::nullopt;
    const bool fell = count < before.count;
    if (fell && samplesBelowPeak_ == 0) peak_ = before;
    if (fell || (samplesBelowPeak_ > 0 && count < peak_.count)) {
      samplesBelowPeak_++;
    } else if (samplesBelowPeak_ > 0) {
      // It has returned from a fall, and that is no growth.
      before = peak_;
      if (std::exchange(samplesBelowPeak_, 0) > 1) return std::nullopt;
    }
    if (fell || timestamp <= before.timestamp) return std::nullopt;
    return scale_ * static_cast<double>(count - before.count) / static_cast<double>(timestamp - before.timestamp);
  }

 private:
  struct Sample {
    uint64_t count;
    uint64_t timestamp;
  };
  double scale_;
  bool started_ = false;
  Sample last_{};
  Sample peak_{};
  uint64_t samplesBelowPeak_ = 0;
};

// For settings, which seldom change.
constexpr std::chrono::milliseconds kSeldom{2000};

// One driver call. `read` gives a value for each field, or throws, which makes them all missing.
struct Reader {
  std::vector<const char*> fields;
  std::function<Values()> read;
  // The least time between calls.
  std::chrono::milliseconds interval{0};
  // Where it reads, unless that is the card's own driver.
  const char* source = nullptr;
};

struct Sensor {
  std::string kind;
  std::optional<uint32_t> tile;
  std::string name;
  Json::Fields constants;
  // Where two have a field, the later one gives it.
  std::vector<Reader> readers;
};

struct Card {
  std::string uuid;
  std::string name;
  Json::Fields identity;
  // Empty for an undivided card.
  Values tileUuids;
  std::vector<Sensor> sensors;
  // For each kind that could not be listed, the error.
  Json::Fields unlisted;
};

// Such as "Gen 4 x16".
inline Json describeLink(int64_t generation, int64_t width) {
  if (generation <= 0 || width <= 0) return missing("unknown");
  return "Gen " + std::to_string(generation) + " x" + std::to_string(width);
}

inline Json describePciAddress(unsigned domain, unsigned bus, unsigned device, unsigned function) {
  char text[40];
  std::snprintf(text, sizeof text, "%04x:%02x:%02x.%x", domain, bus, device, function);
  return text;
}

// The name at a position in a driver's enumeration, which may have grown since this was written.
template <size_t Count>
std::string nameAt(const char* const (&names)[Count], size_t position, const char* otherwise) {
  return position < Count ? names[position] : std::string(otherwise) + " " + std::to_string(position);
}

// In the order of `throttleFlags` in shared/telemetry/throttle.ts.
enum class Throttle {
  power,
  burstPower,
  current,
  thermal,
  powerSupply,
  softwareRange,
  hardwareRange,
  voltage,
  hardwareSlowdown,
  syncBoost,
  idle,
  displayClock,
  hotSignal,
  averageThermal,
  regulatorThermal,
  regulatorCurrent,
  memoryThermal,
};

// Translates a driver's flags, given what each of them means, lowest first.
template <size_t Count>
uint32_t throttleBits(uint64_t flags, const Throttle (&meanings)[Count]) {
  uint32_t bits = 0;
  for (size_t flag = 0; flag < Count; flag++) {
    if (flags >> flag & 1) bits |= 1U << static_cast<int>(meanings[flag]);
  }
  return bits;
}

}  // namespace zescope::polling
