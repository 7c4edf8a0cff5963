#include "mix/internals.h"

#include <llvm-c/Core.h>

#include <utility>

namespace zescope::mix {

llvm::Function* functionOf(oclgrind::Program& program, const std::string& name) {
  const auto module = reinterpret_cast<LLVMModuleRef>(program.m_module.get());
  return reinterpret_cast<llvm::Function*>(LLVMGetNamedFunction(module, name.c_str()));
}

std::vector<std::unique_ptr<oclgrind::Plugin>> takePlugins(oclgrind::Context& context) {
  std::vector<std::unique_ptr<oclgrind::Plugin>> plugins;
  for (const auto& [plugin, ownedByContext] : std::exchange(context.m_plugins, {})) plugins.emplace_back(plugin);
  return plugins;
}

std::vector<oclgrind::Size3>& groupQueue(const oclgrind::KernelInvocation& invocation) {
  return const_cast<oclgrind::KernelInvocation&>(invocation).m_workGroups;
}

void releaseOldValues(oclgrind::WorkItem& item) {
  oclgrind::MemoryPool kept;
  for (oclgrind::TypedValue& value : item.m_values) {
    if (value.data) value = kept.clone(value);
  }
  std::swap(item.m_pool.m_blocks, kept.m_blocks);
  std::swap(item.m_pool.m_offset, kept.m_offset);
}

}  // namespace zescope::mix
