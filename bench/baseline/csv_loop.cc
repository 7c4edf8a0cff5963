// The plain way to get counters onto a disk, which bench/record.entry.ts compares `zescope record` with.
// usage: csv-loop none|to_string|to_chars GROUP PERIOD_NS SECONDS FILE. It prints how many values it calculated.
#include <charconv>
#include <chrono>
#include <fstream>
#include <iostream>
#include <map>
#include <thread>

#include "level-zero/devices.h"
#include "level-zero/handle.h"
#include "level-zero/metrics/calculate.h"

namespace {

using namespace zescope;

// All three as in the product, so that reading and calculating cost both the same.
constexpr uint32_t kNotifyCount = 32'768;
constexpr uint32_t kReportsPerRead = 4096;
constexpr std::chrono::milliseconds kReadInterval{20};

using Append = void (*)(std::string& text, const zet_typed_value_t& value);

template <typename Use>
void withNumber(const zet_typed_value_t& typed, Use use) {
  if (typed.type == ZET_VALUE_TYPE_FLOAT32) return use(typed.value.fp32);
  if (typed.type == ZET_VALUE_TYPE_FLOAT64) return use(typed.value.fp64);
  use(ze::valueAs<uint64_t>(typed));
}

void appendWithToString(std::string& text, const zet_typed_value_t& value) {
  withNumber(value, [&](auto number) { text += std::to_string(number); });
}

void appendWithToChars(std::string& text, const zet_typed_value_t& value) {
  char digits[32];
  withNumber(value, [&](auto number) { text.append(digits, std::to_chars(digits, std::end(digits), number).ptr); });
}

const std::map<std::string, Append> kWays = {
    {"none", nullptr}, {"to_string", appendWithToString}, {"to_chars", appendWithToChars}};

void appendRows(std::string& text, std::span<const zet_typed_value_t> values, size_t width, Append append) {
  for (size_t row = 0; row < values.size(); row += width) {
    for (const auto& value : values.subspan(row, width)) {
      append(text, value);
      text += ',';
    }
    text.back() = '\n';
  }
}

uint64_t copy(zet_metric_streamer_handle_t streamer, const ze::Group& group, std::chrono::duration<double> duration,
              Append append, std::ostream& file) {
  size_t capacity = 0;
  ZE_CALL(zetMetricStreamerReadData, streamer, kReportsPerRead, &capacity, nullptr);
  std::vector<uint8_t> raw(capacity);
  ze::Calculation calculation;
  std::string text;
  uint64_t values = 0;
  for (const auto end = std::chrono::steady_clock::now() + duration; std::chrono::steady_clock::now() < end;) {
    size_t size = capacity;
    const auto result = ZE_TRY(zetMetricStreamerReadData, streamer, kReportsPerRead, &size, raw.data());
    ze::droppedData("zetMetricStreamerReadData", result);
    calculation = ze::calculate(group, {raw.data(), size}, std::move(calculation));
    values += calculation.values.size();
    if (append) appendRows(text, calculation.values, group.properties.metricCount, append);
    file << text;
    text.clear();
    if (size < capacity) std::this_thread::sleep_for(kReadInterval);
  }
  return values;
}

uint64_t run(Append append, const char* groupName, uint32_t periodNs, double seconds, const char* path) {
  const auto device = ze::devices().at(0);
  auto group = ze::findGroup(device.handle, groupName, ze::Sampling::time);
  ze::Context context;
  const ze_context_desc_t contextDescription{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ZE_CALL(zeContextCreate, device.driver, &contextDescription, context.out());
  ZE_CALL(zetContextActivateMetricGroups, context.get(), device.handle, 1, &group.handle);

  zet_metric_streamer_desc_t description{ZET_STRUCTURE_TYPE_METRIC_STREAMER_DESC, nullptr, kNotifyCount, periodNs};
  zet_metric_streamer_handle_t streamer = nullptr;
  ZE_CALL(zetMetricStreamerOpen, context.get(), device.handle, group.handle, &description, nullptr, &streamer);
  std::ofstream file(path);
  const uint64_t values = copy(streamer, group, std::chrono::duration<double>(seconds), append, file);
  ZE_CALL(zetMetricStreamerClose, streamer);
  ZE_CALL(zetContextActivateMetricGroups, context.get(), device.handle, 0, nullptr);
  if (!file.flush()) throw std::runtime_error(std::string("Cannot write ") + path);
  return values;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    if (count != 6) throw std::runtime_error("usage: csv-loop none|to_string|to_chars GROUP PERIOD_NS SECONDS FILE");
    const auto periodNs = static_cast<uint32_t>(std::stoul(arguments[3]));
    std::cout << run(kWays.at(arguments[1]), arguments[2], periodNs, std::stod(arguments[4]), arguments[5]) << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
