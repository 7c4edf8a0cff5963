// A metric's unit, type and behaviour, from the words in its name and description.
#include <cctype>

#include "simulator/device/noise.h"
#include "simulator/metrics/report.h"

namespace zescope::sim {
namespace {

// What a metric follows, and how closely: as a percentage, `share` of the signal.
struct Rule {
  const char* words;
  Signal signal;
  double share;
};

// The first rule with a word that is in the name decides.
constexpr Rule kRules[] = {
    {"VERTEX VERTICES PIXEL PRIMITIVE RASTER SAMPLE TEXEL DEPTH RENDER VSTHREAD HSTHREAD DSTHREAD GSTHREAD PSTHREAD "
     "UNCERTAINTY AMFS COLORL3 ZL3 PSDEPENDENCY DISPATCHQUEUE0",
     kBusy, 0},
    {"DISPATCHQUEUE GPGPUDISPATCH", kBusy, 0.002},
    {"KERNELCOUNT FLUSHCOUNT", kBusy, 1e-8},
    {"THREADGROUP", kGroups, 1},
    {"OCCUPANCY", kOccupancy, 1},
    {"CSTHREAD THREADCOUNT THREADEXITCOUNT", kThreads, 1},
    {"COPY HOST SYSMEM PCIE", kCopy, 1},
    {"XVESTALLSBID", kStall, 0.62},
    {"XVESTALLALUWR XVESTALLSENDWR XVESTALLBARRIER XVESTALLCONTROL XVESTALLINSTFETCH XVESTALLOTHER XVESTALLPIPE",
     kStall, 0.07},
    {"XVESTALL EUSTALL", kStall, 1},
    {"STALL HOLD FULL", kStall, 0.3},
    {"XVEACTIVE EUACTIVE", kActive, 1},
    {"BUSY", kBusy, 1},
    {"ANDALU2 MULTIPLEPIPE XMXINT2 XMXINT4", kMatrix, 0.08},
    {"XMX ALU2", kMatrix, 1},
    {"ICACHEMISS TLBMISS ATOMIC CONFLICT BARRIER", kCache, 0.004},
    {"FP64 FLT64", kAlu, 0.004},
    {"SEND", kAlu, 0.15},
    {"MISS", kRead, 0.2},
    {"MEMORYBYTEWRITE GTIWRITE MEMORYL3WRITE", kWrite, 1},
    {"MEMORY GTI", kRead, 1},
    {"WRITE WRITTEN", kCache, 0.25},
    {"CACHE L3 L1 SLM", kCache, 0.8},
    {"CONTROL MATH FP16 FLT16 INT16 INT64 BITCONV AND", kAlu, 0.08},
    {"ALU1 INT32 EMACTIVE", kAlu, 0.4},
    {"ISSUED", kAlu, 1.6},
    {"ALU FPU FP32 INST IPC", kAlu, 0.9},
};

std::string lettersAndDigits(std::string_view text) {
  std::string kept;
  for (const unsigned char character : text) {
    if (std::isalnum(character)) kept += static_cast<char>(std::toupper(character));
  }
  return kept;
}

bool hasAny(std::string_view text, std::string_view words) {
  for (const auto word : split(words, ' ')) {
    if (text.find(word) != text.npos) return true;
  }
  return false;
}

uint64_t hashOf(std::string_view text) {
  uint64_t hash = 0;
  for (const unsigned char character : text) hash = scramble(hash + character);
  return hash;
}

Rule ruleFor(const std::string& key) {
  // On Xe2 this counts the render engine's work-groups, and a kernel's are in the metric that starts with ASYNC.
  if (model().family == Family::kBattlemage && key == "GPGPUTHREADGROUPCOUNT") return {"", kGroups, 0};
  for (Rule rule : kRules) {
    if (!hasAny(key, rule.words)) continue;
    // Metrics under one loose rule should still differ.
    if (rule.share != 1) rule.share *= 0.9 + 0.1 * noise(hashOf(key));
    return rule;
  }
  return {"", kActive, 0.3 + 0.25 * noise(hashOf(key))};
}

struct Shape {
  const char* unit;
  zet_metric_type_t type;
  zet_value_type_t valueType;
  Formula formula;
  // The value, or its count per ns, when the signal is at 1.
  double full = 0;
};

Shape shapeFor(const std::string& key, const std::string& text, Signal signal) {
  constexpr auto kU64 = ZET_VALUE_TYPE_UINT64;
  const double gigahertz = model().maxMhz / 1000;
  const double bytes = signal == kCopy ? 11 : model().memoryBytesPerNs * (signal == kCache ? 4 : 1);
  if (key == "GPUTIME") return {"ns", ZET_METRIC_TYPE_DURATION, kU64, Formula::kTime};
  if (hasAny(key, "CORECLOCKS SLICECLOCKS")) return {"cycles", ZET_METRIC_TYPE_EVENT, kU64, Formula::kClocks};
  if (key.ends_with("FREQUENCYMHZ")) return {"MHz", ZET_METRIC_TYPE_EVENT, kU64, Formula::kMeanFrequency};
  if (hasAny(text, "PERCENT") || hasAny(key, "UTILIZATION UNCERTAINTY")) {
    return {"percent", ZET_METRIC_TYPE_DURATION, ZET_VALUE_TYPE_FLOAT32, Formula::kMean, 100};
  }
  if (key.ends_with("RATE") && hasAny(key, "BYTE")) {
    return {"GBpS", ZET_METRIC_TYPE_THROUGHPUT, ZET_VALUE_TYPE_FLOAT64, Formula::kMean, bytes};
  }
  if (key.ends_with("RATE") || key.ends_with("RATIO")) {
    return {"number", ZET_METRIC_TYPE_RATIO, ZET_VALUE_TYPE_FLOAT32, Formula::kMean, 2};
  }
  if (hasAny(key, "BYTE THROUGHPUT")) return {"bytes", ZET_METRIC_TYPE_THROUGHPUT, kU64, Formula::kCount, bytes};
  if (signal == kThreads) return {"threads", ZET_METRIC_TYPE_EVENT, kU64, Formula::kCount, 1};
  const bool movesLines = signal >= kCache && signal <= kCopy;
  const double clocksPerSlot = signal == kMatrix && model().family == Family::kBattlemage ? 2 : 1;
  const double events = signal == kGroups ? 1 : movesLines ? bytes / 64 : model().eus() * gigahertz / clocksPerSlot;
  return {"events", ZET_METRIC_TYPE_EVENT, kU64, Formula::kCount, events};
}

}  // namespace

Metric inferMetric(std::string name, std::string description, std::string component) {
  const std::string key = lettersAndDigits(name);
  const Rule rule = ruleFor(key);
  const Shape shape = shapeFor(key, lettersAndDigits(description), rule.signal);
  const double share = shape.formula == Formula::kMean ? std::min(rule.share, 1.0) : rule.share;
  const auto weight = static_cast<uint64_t>(share * shape.full * kWeightOfOne);
  const uint64_t first = weight / 8 * (hashOf(key) % 9);
  return {std::move(name),
          std::move(description),
          std::move(component),
          shape.unit,
          shape.type,
          shape.valueType,
          shape.formula,
          rule.signal,
          {first, weight - first}};
}

}  // namespace zescope::sim
