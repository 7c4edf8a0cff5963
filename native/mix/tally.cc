#include "mix/tally.h"

#include <utility>

namespace zescope::mix {

void Tally::touch(Space space, Direction direction, Span span) {
  touched_[static_cast<size_t>(space)][static_cast<size_t>(direction)].push_back(span);
  anyTouched_ = true;
}

template <typename Visit>
void Tally::drain(Visit visit) {
  if (!std::exchange(anyTouched_, false)) return;
  for (const Space space : {Space::kGlobal, Space::kLocal}) {
    for (const Direction direction : {Direction::kRead, Direction::kWrite, Direction::kAtomic}) {
      std::vector<Span>& spans = touched_[static_cast<size_t>(space)][static_cast<size_t>(direction)];
      if (!spans.empty()) visit(space, direction, spans);
      spans.clear();
    }
  }
}

void Tally::issue(const Site& site, unsigned lanes) {
  if (site.kind == Kind::kAlu) {
    add(site.row, site.scalar ? kSaluInsts : kValuInsts);
    if (!site.scalar) add(site.row, kThreadCyclesValu, lanes);
    add(site.row, kFlops, site.flops * lanes);
    if (site.fp64) add(site.row, kFlopsFp64, site.flops * lanes);
  }
  if (site.kind == Kind::kBranch) add(site.row, kBranches);
  if (site.kind == Kind::kBarrier) add(site.row, kBarriers);

  drain([&](Space space, Direction direction, std::vector<Span>& spans) {
    if (site.readsLiteral) return;
    addBytes(site.row, space, direction, spans);
    if (direction == Direction::kAtomic) add(site.row, kAtomics);
    if (space == Space::kGlobal) return issueGlobal(site, direction, spans);
    add(site.row, kLdsInsts);
    add(site.row, kBankConflicts, static_cast<double>(bankConflicts(spans, banks_)));
  });
}

void Tally::finishCopy(uint32_t row) {
  drain([&](Space space, Direction direction, std::vector<Span>& spans) { addBytes(row, space, direction, spans); });
}

void Tally::issueGlobal(const Site& site, Direction direction, std::vector<Span>& spans) {
  if (direction == Direction::kRead) add(site.row, site.scalar ? kScalarReads : kVectorReads);
  if (direction == Direction::kWrite) add(site.row, site.scalar ? kScalarWrites : kVectorWrites);
  const LineUse lines = cacheLines(spans);
  add(site.row, kGlobalAccesses);
  add(site.row, kCacheLines, static_cast<double>(lines.touched));
  add(site.row, kCacheLinesNeeded, static_cast<double>(lines.needed));
  if (lines.uncoalesced()) add(site.row, kUncoalescedAccesses);
}

// An atomic both reads and writes its bytes.
void Tally::addBytes(uint32_t row, Space space, Direction direction, const std::vector<Span>& spans) {
  double bytes = 0;
  for (const Span& span : spans) bytes += static_cast<double>(span.size);
  const bool global = space == Space::kGlobal;
  if (direction != Direction::kWrite) add(row, global ? kGlobalBytesRead : kLocalBytesRead, bytes);
  if (direction != Direction::kRead) add(row, global ? kGlobalBytesWritten : kLocalBytesWritten, bytes);
}

}  // namespace zescope::mix
