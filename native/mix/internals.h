// The four things that Oclgrind has no public call for. Only internals.cc is compiled with access to its private
// members.
#pragma once

#include <memory>
#include <vector>

#include "mix/oclgrind.h"

namespace zescope::mix {

// Null if there is no such function.
llvm::Function* functionOf(oclgrind::Program& program, const std::string& name);

// Takes Oclgrind's own plugins out of a context, in the order that it loaded them.
std::vector<std::unique_ptr<oclgrind::Plugin>> takePlugins(oclgrind::Context& context);

// The work-groups that a launch works through. It may grow while the launch runs.
std::vector<oclgrind::Size3>& groupQueue(const oclgrind::KernelInvocation& invocation);

// A work-item keeps every result that it ever computed. This frees all but the latest. Call it between blocks.
void releaseOldValues(oclgrind::WorkItem& item);

}  // namespace zescope::mix
