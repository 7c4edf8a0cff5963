#include "simulator/metrics/catalogue.h"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace zescope::sim {
namespace {

// Each line has a group, a metric, its component and its description, and a group's lines are together.
std::vector<MetricSet> readCatalogue(const char* path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error(std::string("cannot read ") + path);
  std::vector<MetricSet> sets;
  for (std::string line; std::getline(file, line);) {
    const auto fields = split(line, '\t');
    if (fields.size() != 4) throw std::runtime_error(std::string(path) + " has a line without four fields");
    const std::string group(fields[0]);
    if (sets.empty() || sets.back().name != group) sets.push_back({group, group + " metric set", kOaDomain});
    sets.back().metrics.push_back(inferMetric(std::string(fields[1]), std::string(fields[3]), std::string(fields[2])));
  }
  return sets;
}

Metric column(const char* name, const char* description, const char* unit, zet_metric_type_t type,
              zet_value_type_t valueType, Formula formula, uint64_t constant = 0) {
  return {name, description, "Report Meta Data", unit, type, valueType, formula, kBusy, {constant, 0}};
}

Metric flag(const char* name, const char* description, Formula formula = Formula::kConstant) {
  return column(name, description, "", ZET_METRIC_TYPE_FLAG, ZET_VALUE_TYPE_BOOL8, formula);
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end; (end = text.find(separator)) != text.npos; text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  parts.push_back(text);
  return parts;
}

std::vector<Metric> metadata(bool query) {
  constexpr auto kU64 = ZET_VALUE_TYPE_UINT64;
  constexpr auto kRaw = ZET_METRIC_TYPE_RAW;
  std::vector<Metric> columns = {
      column("QueryBeginTime", "The GPU's time at the report.", "ns", ZET_METRIC_TYPE_TIMESTAMP, kU64,
             Formula::kTimestamp),
      column("CoreFrequencyMHz", "The core clock at the report.", "MHz", kRaw, kU64, Formula::kFrequency),
      column("ReportReason", "A code for what caused the report.", "", ZET_METRIC_TYPE_EVENT, kU64, Formula::kConstant,
             !query),
      column("ContextId", "The context that was running.", "", kRaw, ZET_VALUE_TYPE_UINT32, Formula::kConstant, 32)};
  if (query) {
    columns.push_back(flag("CoreFrequencyChanged", "The core clock changed during the query."));
    columns.push_back(flag("ReportLost", "One of the query's reports was lost.", Formula::kReportLost));
    columns.push_back(flag("ReportInconsistent", "The query's reports do not belong together."));
  } else {
    columns.push_back(flag("ContextIdValid", "Whether ContextId means anything."));
    columns.push_back(column("StreamMarker", "The latest marker in the stream.", "", kRaw, kU64, Formula::kConstant));
  }
  return columns;
}

const std::vector<MetricSet>& catalogue() {
  static const char* const path = std::getenv("ZESCOPE_SIMULATOR_CATALOGUE");
  static const auto* const sets = new std::vector(path ? readCatalogue(path) : builtInCatalogue());
  return *sets;
}

}  // namespace zescope::sim
