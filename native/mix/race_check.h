#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "mix/oclgrind.h"
#include "mix/tally.h"

namespace zescope::mix {

// One access to memory, by a work-item or, where `item` is null, by the whole group.
struct Access {
  const oclgrind::Memory* memory;
  const oclgrind::WorkItem* item;
  Direction direction;
  Span span;
  // What a write stores.
  const uint8_t* data = nullptr;
};

// Feeds Oclgrind's race detector as much of a launch as it can afford. The detector keeps 48 bytes for each byte of a
// buffer, hashes every byte accessed, and compares each race with all those before it.
class RaceCheck {
 public:
  RaceCheck(std::unique_ptr<oclgrind::Plugin> detector, size_t maxReports)
      : detector_(std::move(detector)), reportsLeft_(maxReports) {}

  // Only global buffers that the kernel may write need watching.
  void watch(const oclgrind::Memory& memory, size_t address, size_t size);
  void beginLaunch(const oclgrind::KernelInvocation* invocation) { detector_->kernelBegin(invocation); }
  void endLaunch(const oclgrind::KernelInvocation* invocation);
  void beginGroup(const oclgrind::WorkGroup* group, size_t items);
  void barrier(uint32_t fences);
  void endGroup();
  void check(const Access& access);
  // Call it for each of Oclgrind's messages. It breaks the detector off once that has said enough.
  void countReport();

  // Those whose every access it saw.
  uint64_t groupsChecked() const { return groupsChecked_; }

 private:
  // The chunks of a buffer that have been touched are packed at its start, so the detector sees a small buffer.
  struct Window {
    size_t size;
    bool packed;
    std::unordered_map<uint64_t, uint64_t> chunks;
  };

  struct Enough {};

  // For the calls in which the detector reports.
  template <typename Call>
  void judge(Call call);
  void stop() { stopped_ = true; }
  void checkPacked(const Access& access, Window& window);
  void forward(const Access& access);

  std::unique_ptr<oclgrind::Plugin> detector_;
  size_t reportsLeft_;
  bool judging_ = false;
  std::map<size_t, Window> windows_;
  const oclgrind::WorkGroup* group_ = nullptr;
  uint64_t items_ = 0;
  uint64_t bytes_ = 0;
  uint64_t groupsChecked_ = 0;
  bool stopped_ = false;
};

}  // namespace zescope::mix
