// EU stall sampling, of an imagined loop whose loads are where it waits.

#include "simulator/metrics/eu_stall.h"

#include <cmath>
#include <cstring>
#include <map>
#include <utility>

#include "common/raw_clock.h"
#include "simulator/device/noise.h"

namespace zescope::sim {
namespace {

enum Reason { kRunning, kPixelOrder, kControl, kPipe, kSend, kDistance, kScoreboard, kSync, kFetch, kOther };

constexpr std::pair<const char*, const char*> kReasons[kStallReasons] = {
    {"Active", "Samples in which the instruction was executing."},
    {"PSDepStall", "Samples spent waiting for an earlier pixel."},
    {"ControlStall", "Samples spent waiting for a branch."},
    {"PipeStall", "Samples spent waiting for a free pipe."},
    {"SendStall", "Samples spent waiting to send a message."},
    {"DistStall", "Samples spent waiting for an earlier instruction's result."},
    {"SbidStall", "Samples spent waiting for a message's reply."},
    {"SyncStall", "Samples spent waiting at a barrier."},
    {"InstrFetchStall", "Samples spent waiting for the instruction itself."},
    {"OtherStall", "Samples spent waiting for anything else."}};

constexpr uint64_t kLoopAddress = 0x8a40;
constexpr uint64_t kInstructionBytes = 16;
constexpr uint64_t kInstructions = 48;
constexpr size_t kCapacity = 1 << 16;
// The hardware samples every 251 to 1,757 cycles.
constexpr uint32_t kCyclesPerRate = 251;
constexpr int kSlowestRate = 7;
// Records sum many samples; this is how often one comes.
constexpr uint64_t kRecordEveryNs = 50'000;

// The reasons that this GPU reports, in the order of its columns.
std::vector<int> reportedReasons() {
  std::vector<int> reasons;
  for (int reason = 0; reason < kStallReasons; reason++) {
    if (reason != kPixelOrder || isXe2()) reasons.push_back(reason);
  }
  return reasons;
}

Reason reasonAt(uint64_t instruction) {
  if (instruction == kInstructions - 1) return kControl;
  if (instruction == 40) return kSync;
  if (instruction % 16 == 9) return kScoreboard;
  constexpr Reason kLesser[] = {kDistance, kPipe, kDistance, kSend, kPipe, kFetch, kDistance, kOther};
  return kLesser[instruction % std::size(kLesser)];
}

StallRecord sample(uint64_t number, const Levels& levels) {
  const uint64_t instruction = scramble(number) % kInstructions;
  const Reason reason = reasonAt(instruction);
  const double weight = reason == kScoreboard ? 180 : reason == kSync ? 70 : 8;
  StallRecord record{(kLoopAddress + instruction * kInstructionBytes) >> 3};
  record.counts[kRunning] = static_cast<uint8_t>(std::lround(levels[kActive] * (8 + 3 * noise(number))));
  record.counts[reason] = static_cast<uint8_t>(std::lround(levels[kStall] * weight * (1 + 0.3 * noise(~number))));
  return record;
}

class StallStream : public Stream {
 public:
  StallStream(Group& group, uint32_t periodNs)
      : Stream(group),
        bookkeeper_(group.card, tileIndex_, group.set.name, std::span(group.columns()).subspan(1), periodNs) {}

  size_t reportSize() const override { return sizeof(StallRecord); }
  size_t capacity() const override { return kCapacity; }

  Read read(std::span<uint8_t> out) override {
    const uint64_t due = (rawClockNs() - untilNs_) / kRecordEveryNs;
    const uint64_t excess = due > kCapacity ? due - kCapacity : 0;
    untilNs_ += excess * kRecordEveryNs;
    const uint64_t count = std::min(due - excess, out.size() / sizeof(StallRecord));
    Workload workload(group_.card, tileIndex_, untilNs_);
    const Lock lock;
    Ledger& ledger = bookkeeper_.ledger();
    for (uint64_t index = 0; index < count; index++, untilNs_ += kRecordEveryNs) {
      const StallRecord record = sample(ledger.reports++, workload.during(untilNs_, untilNs_ + kRecordEveryNs).levels);
      std::memcpy(&out[index * sizeof record], &record, sizeof record);
      for (int column = 0; const int reason : reasons_) ledger.metrics[column++].sum += record.counts[reason];
    }
    ledger.droppedReports += excess;
    ledger.overflows += excess > 0;
    return {count * sizeof(StallRecord), excess > 0};
  }

 private:
  const std::vector<int> reasons_ = reportedReasons();
  Bookkeeper bookkeeper_;
  uint64_t untilNs_ = rawClockNs();
};

MetricSet describeSet() {
  MetricSet set{"EuStallSampling", "Where execution units wait, by instruction", kEuStallDomain};
  set.metrics.push_back({"IP", "The instruction's address, without its low three bits.", "XVE", "Address",
                         ZET_METRIC_TYPE_IP_EXP, ZET_VALUE_TYPE_UINT64, Formula::kConstant});
  for (const int reason : reportedReasons()) {
    const auto& [name, description] = kReasons[reason];
    set.metrics.push_back(
        {name, description, "XVE", "Events", ZET_METRIC_TYPE_EVENT, ZET_VALUE_TYPE_UINT64, Formula::kCount});
  }
  return set;
}

}  // namespace

const MetricSet& euStallSet() {
  static const auto* const set = new MetricSet(describeSet());
  return *set;
}

std::unique_ptr<Stream> openStallStream(Group& group, zet_metric_streamer_desc_t& desc) {
  const double nsPerRate = kCyclesPerRate * 1000 / model().maxMhz;
  const double rate = std::clamp<double>(std::round(desc.samplingPeriod / nsPerRate), 1, kSlowestRate);
  desc.samplingPeriod = static_cast<uint32_t>(rate * nsPerRate);
  desc.notifyEveryNReports = std::clamp<uint32_t>(desc.notifyEveryNReports, 1, kCapacity);
  return std::make_unique<StallStream>(group, desc.samplingPeriod);
}

uint32_t calculateStalls(std::span<const uint8_t> data, std::span<zet_typed_value_t> values) {
  std::map<uint64_t, std::array<uint64_t, kStallReasons>> byAddress;
  for (size_t offset = 0; offset < data.size(); offset += sizeof(StallRecord)) {
    StallRecord record;
    std::memcpy(&record, &data[offset], sizeof record);
    auto& sums = byAddress[record.address];
    for (int reason = 0; reason < kStallReasons; reason++) sums[reason] += record.counts[reason];
  }
  const auto reasons = reportedReasons();
  uint32_t written = 0;
  for (const auto& [address, sums] : byAddress) {
    if (written + 1 + reasons.size() > values.size()) break;
    values[written++] = {ZET_VALUE_TYPE_UINT64, {.ui64 = address}};
    for (const int reason : reasons) values[written++] = {ZET_VALUE_TYPE_UINT64, {.ui64 = sums[reason]}};
  }
  return written;
}

}  // namespace zescope::sim
