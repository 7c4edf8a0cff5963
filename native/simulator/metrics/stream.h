#pragma once

#include "simulator/metrics/groups.h"

namespace zescope::sim {

constexpr auto kDroppedData = static_cast<ze_result_t>(0x70020001);

// One tile's side of a streamer. It holds the tile's slot for its source. Reports are made when they are read.
class Stream {
 public:
  struct Read {
    size_t bytes;
    bool overflowed;
  };

  explicit Stream(Group& group);
  virtual ~Stream();

  virtual size_t reportSize() const = 0;
  // How many reports the hardware buffer holds.
  virtual size_t capacity() const = 0;
  virtual Read read(std::span<uint8_t> out) = 0;

 protected:
  Group& group_;
  const int tileIndex_;
};

// Both rewrite the description with what was granted.
std::unique_ptr<Stream> openOaStream(Group& group, zet_metric_streamer_desc_t& desc, uint64_t startTicks);
std::unique_ptr<Stream> openStallStream(Group& group, zet_metric_streamer_desc_t& desc);

}  // namespace zescope::sim
