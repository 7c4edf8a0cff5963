// Opening, reading and closing streamers.

#include <level_zero/zet_ddi.h>

#include <cstring>

#include "common/raw_clock.h"
#include "simulator/metrics/stream.h"

namespace zescope::sim {
namespace {

struct Streamer : Object {
  Streamer(int card, std::vector<std::unique_ptr<Stream>> streams)
      : Object(Kind::kStreamer, card), streams(std::move(streams)) {}

  std::vector<std::unique_ptr<Stream>> streams;
};

// In the order of Intel's driver.
void checkOpening(const Group& group) {
  const Tile& tile = group.tile();
  failIf(tile.streamerOwner[group.source()] == self(), ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
  failIf(group.source() == kOa && tile.queryOwner == self(), ZE_RESULT_ERROR_NOT_AVAILABLE);
  failIf(!group.timeBased, ZE_RESULT_ERROR_INVALID_ARGUMENT);
  failIf(!group.isActive(), ZE_RESULT_NOT_READY);
  failIf(isLost(group.card) || kernelRefuses(tile, group.source()), ZE_RESULT_ERROR_UNKNOWN);
}

// The notification event is accepted and never signalled: on real hardware too it may come arbitrarily late.
void zetMetricStreamerOpen(zet_context_handle_t contextHandle, zet_device_handle_t deviceHandle,
                           zet_metric_group_handle_t groupHandle, zet_metric_streamer_desc_t* desc, ze_event_handle_t,
                           zet_metric_streamer_handle_t* out) {
  const auto context = get<Context>(contextHandle);
  const auto device = get<Device>(deviceHandle);
  const auto group = groupOn(*device, groupHandle);
  typed(desc, ZET_STRUCTURE_TYPE_METRIC_STREAMER_DESC);
  const Exclusive exclusive(*device);
  const Lock lock;
  reapTheDead();
  for (const Group* part : group->onTiles()) checkOpening(*part);
  const uint64_t nowNs = rawClockNs();
  const uint64_t startTicks = clockAtStart(device->card, nowNs).ticksAt(nowNs);
  std::vector<std::unique_ptr<Stream>> streams;
  for (Group* part : group->onTiles()) {
    const bool stalls = part->source() == kEuStall;
    streams.push_back(stalls ? openStallStream(*part, *desc) : openOaStream(*part, *desc, startTicks));
  }
  give(out, *create<Streamer>(context, device->card, std::move(streams)));
}

// A tile's overflow ends the read before that tile's entry in the header is written, as in Intel's driver.
ze_result_t readTiles(Streamer& streamer, size_t* size, uint8_t* data) {
  if (*size < sizeof(MultiTileHeader)) reject("the buffer has no room for a header", ZE_RESULT_ERROR_INVALID_SIZE);
  const size_t share = (*size - sizeof(MultiTileHeader)) / streamer.streams.size();
  MultiTileHeader header;
  std::ranges::fill(header.offsets, UINT32_MAX);
  std::ranges::fill(header.sizes, UINT32_MAX);
  *size = sizeof header;
  bool overflowed = false;
  for (size_t tile = 0; tile < streamer.streams.size() && !overflowed; tile++) {
    const Stream::Read read = streamer.streams[tile]->read({data + *size, share});
    overflowed = read.overflowed;
    if (overflowed) break;
    header.offsets[tile] = *size - sizeof header;
    header.sizes[tile] = read.bytes;
    *size += read.bytes;
  }
  std::memcpy(data, &header, sizeof header);
  return overflowed ? kDroppedData : ZE_RESULT_SUCCESS;
}

ze_result_t zetMetricStreamerReadData(zet_metric_streamer_handle_t handle, uint32_t maxReports, size_t* size,
                                      uint8_t* data) {
  const auto streamer = get<Streamer>(handle);
  const Exclusive exclusive(*streamer);
  Stream& first = *streamer->streams[0];
  const size_t tiles = streamer->streams.size();
  if (*size == 0) {
    const size_t perTile = std::min<size_t>(maxReports, first.capacity()) * first.reportSize();
    *size = perTile * tiles + (tiles > 1 ? sizeof(MultiTileHeader) : 0);
    return ZE_RESULT_SUCCESS;
  }
  if (!data) reject("the buffer is null and its size is not 0", ZE_RESULT_ERROR_INVALID_NULL_POINTER);
  if (isLost(streamer->card)) {
    *size = 0;
    return ZE_RESULT_ERROR_UNKNOWN;
  }
  if (tiles > 1) return readTiles(*streamer, size, data);
  const Stream::Read read = first.read({data, *size});
  *size = read.bytes;
  return read.overflowed ? kDroppedData : ZE_RESULT_SUCCESS;
}

void zetMetricStreamerClose(zet_metric_streamer_handle_t handle) {
  destroy<Streamer>(handle);
}

}  // namespace

Stream::Stream(Group& group) : group_(group), tileIndex_(group.tileIndex()) {
  const Lock lock;
  group.tile().streamerOwner[group.source()] = self();
  group.users++;
}

Stream::~Stream() {
  const Lock lock;
  group_.tile().streamerOwner[group_.source()] = 0;
  group_.users--;
}

SIM_TABLE(zetGetMetricStreamer, zet_metric_streamer_dditable_t) {
  table->pfnOpen = SIM_ENTRY(zetMetricStreamerOpen);
  table->pfnReadData = SIM_ENTRY(zetMetricStreamerReadData);
  table->pfnClose = SIM_ENTRY(zetMetricStreamerClose);
}

}  // namespace zescope::sim
