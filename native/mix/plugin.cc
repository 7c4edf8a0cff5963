#include "mix/plugin.h"

#include <algorithm>
#include <cmath>

#include "mix/internals.h"
#include "mix/refusal.h"

namespace zescope::mix {
namespace {

// Making a work-item takes about as long as interpreting this many instructions.
constexpr uint64_t kStepsPerItem = 16;
// A kernel with faults in every access would spend hours on wording them.
constexpr size_t kMaxReports = 20'000;

// The detector words a race once for each work-item, in time that grows with the size of the kernel.
size_t affordableRaceReports(const Schedule& schedule) {
  return std::clamp<size_t>(2'000'000 / schedule.sites.size(), 32, 4096);
}

Triple groupsOf(const Request& request) {
  return {request.global[0] / request.local[0], request.global[1] / request.local[1],
          request.global[2] / request.local[2]};
}

// By linear local id, which is how work-items fill wavefronts.
std::vector<oclgrind::WorkItem*> itemsOf(const oclgrind::WorkGroup& group) {
  const oclgrind::Size3 size = group.getGroupSize();
  std::vector<oclgrind::WorkItem*> items(size.x * size.y * size.z);
  for (size_t index = 0; index < items.size(); index++) items[index] = group.getWorkItem({index, size});
  return items;
}

}  // namespace

MixPlugin::MixPlugin(const oclgrind::Context& context, Checkers checkers, const Request& request,
                     const Schedule& schedule, ThreadState& running)
    : Plugin(&context),
      request_(request),
      bounds_(std::move(checkers.bounds)),
      races_(std::move(checkers.races), affordableRaceReports(schedule)),
      machine_{schedule, Tally(request.banks), running},
      sampler_(groupsOf(request), request.budget),
      strata_(sampler_.strata(), std::vector<Counts>(schedule.lines.size())) {}

Outcome MixPlugin::outcome() const {
  if (failure_) std::rethrow_exception(failure_);
  Outcome outcome{
      .groupsExecuted = sampler_.picked(), .groupsRaceChecked = races_.groupsChecked(), .reports = reports_};
  const std::vector<double> weights = sampler_.weights();
  for (size_t row = 0; row < machine_.schedule.lines.size(); row++) {
    Counts counts{};
    for (size_t count = 0; count < counts.size(); count++) {
      for (size_t stratum = 0; stratum < weights.size(); stratum++) {
        counts[count] += strata_[stratum][row][count] * weights[stratum];
      }
      counts[count] = std::round(counts[count]);
    }
    if (counts != Counts{}) outcome.lines.push_back({machine_.schedule.lines[row], counts});
  }
  return outcome;
}

void MixPlugin::kernelBegin(const oclgrind::KernelInvocation* invocation) {
  machine_.invocation = const_cast<oclgrind::KernelInvocation*>(invocation);
  races_.beginLaunch(invocation);
  groupQueue(*invocation).clear();
  queueNextGroup();
}

void MixPlugin::kernelEnd(const oclgrind::KernelInvocation* invocation) {
  races_.endLaunch(invocation);
}

void MixPlugin::queueNextGroup() {
  const auto spent = static_cast<double>(machine_.steps);
  const auto [x, y, z] = groupsOf(request_);
  request_.onProgress(std::max(spent / request_.budget, static_cast<double>(sampler_.picked()) / (1.0 * x * y * z)));
  const auto pick = sampler_.next(spent);
  if (!pick) return;
  machine_.tally.countInto(strata_[pick->stratum]);
  groupQueue(*machine_.invocation).emplace_back(pick->group[0], pick->group[1], pick->group[2]);
}

// This is Oclgrind's worker thread. It abandons the launch at a FatalError, and dies of any other exception.
void MixPlugin::workGroupBegin(const oclgrind::WorkGroup* group) {
  try {
    runGroup(const_cast<oclgrind::WorkGroup&>(*group));
    return queueNextGroup();
  } catch (const oclgrind::FatalError& error) {
    failure_ = std::make_exception_ptr(Refusal{"fatal", error.what(), machine_.schedule.lines[machine_.site->row]});
  } catch (...) {
    failure_ = std::current_exception();
  }
  throw oclgrind::FatalError("The launch was abandoned", __FILE__, __LINE__);
}

void MixPlugin::runGroup(oclgrind::WorkGroup& group) {
  const std::vector<oclgrind::WorkItem*> items = itemsOf(group);
  std::vector<Wavefront> wavefronts;
  for (size_t first = 0; first < items.size(); first += request_.width) {
    const size_t lanes = std::min<size_t>(request_.width, items.size() - first);
    wavefronts.emplace_back(machine_, std::span(items).subspan(first, lanes), wavefronts.size());
  }
  machine_.steps += items.size() * kStepsPerItem;

  races_.beginGroup(&group, items.size());
  for (;;) {
    for (Wavefront& wavefront : wavefronts) wavefront.run();
    if (!group.hasBarrier()) break;
    // Asynchronous copies happen as the barrier that awaits them clears.
    inGroupCopy_ = true;
    group.clearBarrier();
    inGroupCopy_ = false;
    machine_.tally.finishCopy(machine_.site->row);
  }
  races_.endGroup();
}

// This is where Oclgrind checks indices against the sizes of arrays.
void MixPlugin::instructionExecuted(const oclgrind::WorkItem* item, const llvm::Instruction* instruction,
                                    const oclgrind::TypedValue& result) {
  if (machine_.site->kind != Kind::kMemory || reported_.contains(machine_.site)) return;
  bounds_->instructionExecuted(item, instruction, result);
}

void MixPlugin::memoryLoad(const oclgrind::Memory* memory, const oclgrind::WorkItem* item, size_t address,
                           size_t size) {
  observe({memory, item, Direction::kRead, {address, size}});
}

void MixPlugin::memoryStore(const oclgrind::Memory* memory, const oclgrind::WorkItem* item, size_t address, size_t size,
                            const uint8_t* data) {
  observe({memory, item, Direction::kWrite, {address, size}, data});
}

// Every atomic loads, even a comparison that fails to store.
void MixPlugin::memoryAtomicLoad(const oclgrind::Memory* memory, const oclgrind::WorkItem* item, oclgrind::AtomicOp,
                                 size_t address, size_t size) {
  observe({memory, item, Direction::kAtomic, {address, size}});
}

void MixPlugin::observe(Access access) {
  const auto [address, size] = access.span;
  const bool valid = access.memory->isAddressValid(address, size);
  if (!valid && !reported_.contains(machine_.site)) {
    access.direction == Direction::kRead ? bounds_->memoryLoad(access.memory, access.item, address, size)
                                         : bounds_->memoryStore(access.memory, access.item, address, size, access.data);
  }
  const unsigned space = access.memory->getAddressSpace();
  if (space == oclgrind::AddrSpacePrivate) return;
  machine_.tally.touch(space == oclgrind::AddrSpaceLocal ? Space::kLocal : Space::kGlobal, access.direction,
                       access.span);
  if (inGroupCopy_) access.item = nullptr;
  if (valid) races_.check(access);
}

void MixPlugin::log(oclgrind::MessageType type, const char* message) {
  if (type < oclgrind::WARNING || failure_) return;
  reports_.emplace_back(message);
  reported_.insert(machine_.site);
  races_.countReport();
  if (reports_.size() == kMaxReports && machine_.invocation->getCurrentWorkGroup()) {
    throw Refusal{"too-many-faults", message};
  }
}

}  // namespace zescope::mix
