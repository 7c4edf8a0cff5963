#include "polling/energy.h"

#include <algorithm>

namespace zescope::polling {
namespace {

constexpr double kMicro = 1e6;
// Intel's registers hold 32 bits, of which 14 are a fraction of a joule.
constexpr uint64_t kWrap = 262'144'000'000;
// Some four times what the largest card draws.
constexpr double kMaxWatts = 2500;
// A fall to near zero from near the top passes for a wrap only if it means less than this, or than twice the last
// power.
constexpr double kWrapWatts = 500;
constexpr uint64_t kReturnWithin = 10'000'000;

}  // namespace

std::optional<double> EnergyMeter::usedBetween(const Sample& from, const Sample& to) const {
  const bool fell = to.count < from.count;
  if (fell && from.count > kWrap) return std::nullopt;
  const auto used = static_cast<double>(to.count + (fell ? kWrap : 0) - from.count);
  const double ceiling = fell ? std::max(kWrapWatts, 2 * watts_) : kMaxWatts;
  if (used > ceiling * static_cast<double>(to.timestamp - from.timestamp)) return std::nullopt;
  return used;
}

Values EnergyMeter::next(uint64_t count, uint64_t timestamp) {
  // xe's hwmon gives 0 for as long as it cannot read the register.
  if (last_ && count == 0) return {missing("backwards"), missing("backwards")};
  Sample now{count, timestamp, last_ ? last_->total : static_cast<double>(count)};
  if (last_ && timestamp == last_->timestamp) return {missing("backwards"), now.total / kMicro};
  const auto before = std::exchange(last_, now);
  if (!before) return {missing("pending"), now.total / kMicro};
  if (beforeStep_ && timestamp - beforeStep_->timestamp > kReturnWithin) beforeStep_.reset();

  const auto elapsed = static_cast<double>(timestamp - before->timestamp);
  const auto used = timestamp > before->timestamp ? usedBetween(*before, now) : std::nullopt;
  const bool jumped = !used || (shortfall_ > 0 && *used - watts_ * elapsed > shortfall_ / 2);
  if (const auto sinceStep = beforeStep_ && jumped ? usedBetween(*beforeStep_, now) : std::nullopt) {
    const auto from = *std::exchange(beforeStep_, std::nullopt);
    last_->total = std::max(now.total, from.total + *sinceStep);
    watts_ = *sinceStep / static_cast<double>(timestamp - from.timestamp);
    return {watts_, last_->total / kMicro};
  }
  if (!used) {
    if (!beforeStep_) {
      beforeStep_ = before;
      shortfall_ = watts_ * elapsed + static_cast<double>(before->count) - static_cast<double>(count);
    }
    return {missing("backwards"), missing("backwards")};
  }
  last_->total += *used;
  watts_ = *used / elapsed;
  return {watts_, last_->total / kMicro};
}

}  // namespace zescope::polling
