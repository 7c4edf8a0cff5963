#include "mix/intrinsics.h"

#include "mix/oclgrind.h"

namespace zescope::mix {
namespace {

void answer(oclgrind::WorkItem*, const llvm::CallInst*, const std::string&, const std::string&,
            oclgrind::TypedValue& result, void* source) {
  if (result.size > 0) result.setUInt(source ? *static_cast<uint64_t*>(source) : 0);
}

}  // namespace

void defineIntrinsics(ThreadState& state) {
  const std::pair<const char*, uint64_t*> sources[] = {
      {"intel_get_cycle_counter", &state.cycles},
      {"intel_get_active_channel_mask", &state.activeLanes},
      {"intel_get_hw_thread_id", &state.thread},
      {"intel_get_eu_thread_id", &state.thread},
      {"intel_get_slice_id", nullptr},
      {"intel_get_dual_subslice_id", nullptr},
      {"intel_get_subslice_id", nullptr},
      {"intel_get_eu_id", nullptr},
      {"intel_get_control_register", nullptr},
      {"intel_eu_thread_pause", nullptr},
  };
  for (const auto& [name, source] : sources) oclgrind::workItemBuiltins[name] = {answer, source};
}

}  // namespace zescope::mix
