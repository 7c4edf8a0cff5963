#pragma once

#include <exception>
#include <memory>
#include <unordered_set>

#include "mix/execute.h"
#include "mix/oclgrind.h"
#include "mix/race_check.h"
#include "mix/sampler.h"
#include "mix/wavefront.h"

namespace zescope::mix {

// Oclgrind's own plugins, which hear only what the mix plugin passes on.
struct Checkers {
  std::unique_ptr<oclgrind::Plugin> bounds;
  std::unique_ptr<oclgrind::Plugin> races;
};

// Oclgrind would run one work-item after another. This chooses the work-groups, and runs each itself as it begins,
// wavefront by wavefront, which leaves Oclgrind nothing more to do for it.
class MixPlugin final : public oclgrind::Plugin {
 public:
  MixPlugin(const oclgrind::Context& context, Checkers checkers, const Request& request, const Schedule& schedule,
            ThreadState& running);

  RaceCheck& races() { return races_; }
  // After the launch. Throws whatever ended it early.
  Outcome outcome() const;

  bool isThreadSafe() const override { return false; }
  void kernelBegin(const oclgrind::KernelInvocation* invocation) override;
  void kernelEnd(const oclgrind::KernelInvocation* invocation) override;
  void workGroupBegin(const oclgrind::WorkGroup* group) override;
  void workGroupBarrier(const oclgrind::WorkGroup*, uint32_t fences) override { races_.barrier(fences); }
  void instructionExecuted(const oclgrind::WorkItem* item, const llvm::Instruction* instruction,
                           const oclgrind::TypedValue& result) override;
  void memoryLoad(const oclgrind::Memory* memory, const oclgrind::WorkItem* item, size_t address, size_t size) override;
  void memoryStore(const oclgrind::Memory* memory, const oclgrind::WorkItem* item, size_t address, size_t size,
                   const uint8_t* data) override;
  void memoryAtomicLoad(const oclgrind::Memory* memory, const oclgrind::WorkItem* item, oclgrind::AtomicOp,
                        size_t address, size_t size) override;
  void log(oclgrind::MessageType type, const char* message) override;

 private:
  void queueNextGroup();
  void runGroup(oclgrind::WorkGroup& group);
  void observe(Access access);

  const Request& request_;
  std::unique_ptr<oclgrind::Plugin> bounds_;
  RaceCheck races_;
  Machine machine_;
  Sampler sampler_;
  // For each of the sampler's strata, the counts of each line.
  std::vector<std::vector<Counts>> strata_;
  bool inGroupCopy_ = false;
  // Wording a report is slow, so the bounds of each site are reported once.
  std::unordered_set<const Site*> reported_;
  std::vector<std::string> reports_;
  std::exception_ptr failure_;
};

}  // namespace zescope::mix
