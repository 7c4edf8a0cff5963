#pragma once

#include <array>
#include <cstddef>

namespace zescope::mix {

// shared/kernels/mix/stats.ts describes each.
enum Count : size_t {
  kValuInsts,
  kSaluInsts,
  kLdsInsts,
  kVectorReads,
  kVectorWrites,
  kScalarReads,
  kScalarWrites,
  kBranches,
  kDivergentBranches,
  kBarriers,
  kAtomics,
  kFlops,
  kFlopsFp64,
  kGlobalBytesRead,
  kGlobalBytesWritten,
  kLocalBytesRead,
  kLocalBytesWritten,
  kGlobalAccesses,
  kCacheLines,
  kCacheLinesNeeded,
  kUncoalescedAccesses,
  kBankConflicts,
  kThreadCyclesValu,
  kIdleCyclesValu,
  kCountTotal,
};

inline constexpr std::array<const char*, kCountTotal> kCountNames = {
    "valu_insts",
    "salu_insts",
    "lds_no_flat_insts",
    "vector_mem_reads",
    "vector_mem_writes",
    "scalar_mem_reads",
    "scalar_mem_writes",
    "branches",
    "divergent_branches",
    "barriers",
    "atomics",
    "flops",
    "flops_fp64",
    "global_bytes_read",
    "global_bytes_written",
    "local_bytes_read",
    "local_bytes_written",
    "global_accesses",
    "cache_lines",
    "cache_lines_needed",
    "uncoalesced_accesses",
    "lds_bank_conflicts",
    "thread_cycles_valu",
    "idle_cycles_valu",
};

using Counts = std::array<double, kCountTotal>;

}  // namespace zescope::mix
