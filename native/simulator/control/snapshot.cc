#include "simulator/control/snapshot.h"

#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "simulator/device/machine.h"

namespace zescope::sim {
namespace {

using std::printf;

std::string quoted(std::string_view text) {
  std::string json = "\"";
  for (const char character : text) {
    if (character == '"' || character == '\\') json += '\\';
    json += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
  }
  return json + '"';
}

std::string tileOrNull(int tile) {
  return tile == kWholeCard ? "null" : std::to_string(tile);
}

const char* boolean(bool value) {
  return value ? "true" : "false";
}

// One member whose value is an array or an object. It closes at the end of its scope.
class Collection {
 public:
  Collection(const char* key, const char* brackets, bool last = false) : closing_(brackets[1]), last_(last) {
    printf("\"%s\":%c", key, brackets[0]);
  }
  ~Collection() { printf(last_ ? "%c" : "%c,", closing_); }

  // What goes before the next item.
  const char* next() { return items_++ ? "," : ""; }

 private:
  char closing_;
  bool last_;
  int items_ = 0;
};

void printViolations() {
  Collection list("violations", "[]");
  auto& violations = state().violations;
  for (uint64_t number = violations.first(); number < violations.added; number++) {
    printf("%s%s", list.next(), quoted(violations[number].text).c_str());
  }
}

void printHandles() {
  Collection object("handles", "{}");
  for (int kind = 0; kind < kCountedKinds; kind++) {
    int count = 0;
    for (const Process& process : state().processes) count += process.handles[kind];
    if (count) printf("%s\"%s\":%d", object.next(), kKindNames[kind], count);
  }
}

void printPids() {
  Collection list("pids", "[]");
  for (const Process& process : state().processes) {
    if (process.pid) printf("%s%u", list.next(), process.pid);
  }
}

void printCalls() {
  Collection object("calls", "{}");
  for (const Call& call : state().calls) {
    if (call.count) printf("%s%s:%lu", object.next(), quoted(call.name).c_str(), call.count);
  }
}

void printSums(const char* key, std::span<const MetricTotal> metrics, uint64_t MetricTotal::*member) {
  Collection object(key, "{}");
  for (const MetricTotal& metric : metrics) {
    if (metric.additive) printf("%s%s:\"%lun\"", object.next(), quoted(metric.name).c_str(), metric.*member);
  }
}

void printLedger(const Ledger& ledger) {
  printf(R"("device":%d,"tile":%d,"group":%s,"mode":"%s","open":%s,"periodNs":%lu,)", ledger.card, ledger.tile,
         quoted(ledger.group).c_str(), ledger.query ? "query" : "stream", boolean(ledger.owner), ledger.periodNs);
  printf(R"("reports":%lu,"droppedReports":%lu,"overflows":%lu,"wraps":%lu,"firstNs":"%lun","lastNs":"%lun",)",
         ledger.reports, ledger.droppedReports, ledger.overflows, ledger.wraps, ledger.firstNs, ledger.lastNs);
  const std::span metrics(ledger.metrics, ledger.metricCount);
  printSums("sums", metrics, &MetricTotal::sum);
  printSums("inGaps", metrics, &MetricTotal::inGaps);
  Collection means("means", "{}", true);
  for (const MetricTotal& metric : metrics) {
    if (metric.additive || !ledger.gpuTimeNs) continue;
    const double mean = metric.timeWeighted / static_cast<double>(ledger.gpuTimeNs);
    printf("%s%s:%.17g", means.next(), quoted(metric.name).c_str(), mean);
  }
}

void printTotals() {
  std::vector<const Ledger*> ledgers;
  for (const Ledger& ledger : state().ledgers) {
    if (ledger.number) ledgers.push_back(&ledger);
  }
  std::ranges::sort(ledgers, {}, &Ledger::number);
  Collection list("totals", "[]");
  for (const Ledger* ledger : ledgers) {
    printf("%s{", list.next());
    printLedger(*ledger);
    printf("}");
  }
}

void printSensors() {
  Collection list("sensors", "[]");
  for (const SensorLog& log : state().sensors) {
    if (!log.reads) continue;
    printf(R"(%s{"device":%d,"tile":%s,"name":"%s","last":%.17g,"min":%.17g,"max":%.17g,"reads":%lu})", list.next(),
           log.card, tileOrNull(log.tile).c_str(), log.name, log.last, log.min, log.max, log.reads);
  }
}

void printFrequencyRanges() {
  Collection list("frequencyRanges", "[]");
  for (int card = 0; card < model().cards; card++) {
    for (int index = 0; index < model().tiles; index++) {
      const Tile& tile = state().cards[card].tiles[index];
      printf(R"(%s{"device":%d,"tile":%d,"min":%.0f,"max":%.0f})", list.next(), card, index, tile.minMhz, tile.maxMhz);
    }
  }
}

void printLaunches() {
  Collection list("launches", "[]", true);
  auto& launches = state().launches;
  for (uint64_t number = launches.first(); number < launches.added; number++) {
    const Launch& launch = launches[number];
    printf(R"(%s{"pid":%u,"device":%d,"tile":%s,"kind":"%s","name":%s,)", list.next(), launch.pid, launch.card,
           tileOrNull(launch.tile).c_str(), launch.copy ? "copy" : "kernel", quoted(launch.name).c_str());
    printf(R"("groupCount":[%u,%u,%u],"groupSize":[%u,%u,%u],)", launch.groupCount[0], launch.groupCount[1],
           launch.groupCount[2], launch.groupSize[0], launch.groupSize[1], launch.groupSize[2]);
    printf(R"("threads":%lu,"bytes":%lu,"startNs":"%lun","endNs":"%lun","durationNs":%lu})", launch.threads,
           launch.bytes, launch.startNs, launch.endNs, ticksToNs(launch.ticks));
  }
}

}  // namespace

void printSnapshot() {
  printViolations();
  printHandles();
  printPids();
  printCalls();
  printTotals();
  printSensors();
  printFrequencyRanges();
  printLaunches();
}

}  // namespace zescope::sim
