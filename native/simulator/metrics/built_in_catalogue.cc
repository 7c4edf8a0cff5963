// The groups that a model offers when no catalogue file is given. They overlap, as real ones do, so that some choices
// of metrics fit one pass and others do not.

#include "simulator/metrics/recipe.h"

namespace zescope::sim {
namespace {

// clang-format off
constexpr Definition kDefinitions[] = {
    {"GpuTime", "GPU", "Length of the interval, by the GPU's clock."},
    {"GpuCoreClocks", "GPU", "Core clock cycles in the interval."},
    {"AvgGpuCoreFrequencyMHz", "GPU", "Mean core clock over the interval."},
    {"GPU_BUSY", "GPU", "Percentage of time with a command in progress on any engine."},
    {"GPGPU_THREADGROUP_COUNT", "Dispatch", "Work-groups started."},
    {"XVE_COMPUTE_THREAD_COUNT", "Dispatch", "Hardware threads started for compute kernels."},
    {"COMMAND_PARSER_COMPUTE_ENGINE_BUSY", "Dispatch", "Percentage of time with a context on a compute engine."},
    {"COMMAND_PARSER_COPY_ENGINE_BUSY", "Dispatch", "Percentage of time with a context on a copy engine."},
    {"XVE_ACTIVE", "Vector engine", "Percentage of time in which a vector engine executed an instruction."},
    {"XVE_STALL", "Vector engine", "Percentage of time in which a vector engine had threads and none could run."},
    {"XVE_BUSY", "Vector engine", "Percentage of time in which a vector engine had a thread loaded."},
    {"XVE_THREADS_OCCUPANCY_ALL", "Vector engine", "Percentage of thread slots in use."},
    {"XVE_AVG_IPC_RATE", "Vector engine", "Instructions issued per active cycle."},
    {"XVE_INST_ISSUED_ALL", "Vector engine", "Instructions issued to any pipe."},
    {"XVE_INST_EXECUTED_ALU0_ALL", "Vector engine", "Execution slots used on the floating-point pipe."},
    {"XVE_INST_EXECUTED_ALU1_ALL", "Vector engine", "Execution slots used on the integer and math pipe."},
    {"XVE_INST_EXECUTED_XMX_ALL", "Vector engine", "Execution slots used on the matrix pipe."},
    {"XVE_INST_EXECUTED_SEND_ALL", "Vector engine", "Messages sent to memory and other shared units."},
    {"XVE_INST_EXECUTED_CONTROL_ALL", "Vector engine", "Branch and other control instructions."},
    {"XVE_INST_EXECUTED_ALU0_ALL_UTILIZATION", "Vector engine", "Percentage of time with the floating-point pipe in use."},
    {"XVE_INST_EXECUTED_ALU1_ALL_UTILIZATION", "Vector engine", "Percentage of time with the integer and math pipe in use."},
    {"XVE_INST_EXECUTED_XMX_ALL_UTILIZATION", "Vector engine", "Percentage of time with the matrix pipe in use."},
    {"XVE_INST_EXECUTED_SEND_ALL_UTILIZATION", "Vector engine", "Percentage of time with the send pipe in use."},
    {"XVE_INST_EXECUTED_CONTROL_ALL_UTILIZATION", "Vector engine", "Percentage of time with the control pipe in use."},
    {"XVE_PIPE_ALU0_AND_ALU1_ACTIVE", "Vector engine", "Percentage of time with both arithmetic pipes in use."},
    {"XVE_INST_EXECUTED_FP16", "Vector engine", "Execution slots used by half-precision instructions."},
    {"XVE_INST_EXECUTED_FP32", "Vector engine", "Execution slots used by single-precision instructions."},
    {"XVE_INST_EXECUTED_FP64", "Vector engine", "Execution slots used by double-precision instructions."},
    {"XVE_INST_EXECUTED_INT16", "Vector engine", "Execution slots used by 16-bit integer instructions."},
    {"XVE_INST_EXECUTED_INT32", "Vector engine", "Execution slots used by 32-bit integer instructions."},
    {"XVE_INST_EXECUTED_INT64", "Vector engine", "Execution slots used by 64-bit integer instructions."},
    {"XVE_INST_EXECUTED_MATH", "Vector engine", "Execution slots used by roots, powers and trigonometry."},
    {"XVE_INST_EXECUTED_BITCONV", "Vector engine", "Execution slots used by bit operations and conversions."},
    {"XVE_INST_EXECUTED_XMX_FP16", "Vector engine", "Matrix execution slots used at half precision."},
    {"XVE_INST_EXECUTED_XMX_BF16", "Vector engine", "Matrix execution slots used with bfloat16."},
    {"XVE_INST_EXECUTED_XMX_INT8", "Vector engine", "Matrix execution slots used with 8-bit integers."},
    {"XVE_STALL_SBID", "Vector engine", "Percentage of time stalled on a message's reply."},
    {"XVE_STALL_ALUWR", "Vector engine", "Percentage of time stalled on an arithmetic result."},
    {"XVE_STALL_SENDWR", "Vector engine", "Percentage of time stalled on a full send queue."},
    {"XVE_STALL_BARRIER", "Vector engine", "Percentage of time stalled at a barrier."},
    {"XVE_STALL_CONTROL", "Vector engine", "Percentage of time stalled on a branch."},
    {"XVE_STALL_INSTFETCH", "Vector engine", "Percentage of time stalled on fetching instructions."},
    {"XVE_STALL_OTHER", "Vector engine", "Percentage of time stalled for any other reason."},
    {"XVE_ATOMIC_ACCESS_COUNT", "Vector engine", "Atomic messages sent."},
    {"XVE_BARRIER_MESSAGE_COUNT", "Vector engine", "Barrier messages sent."},
    {"ICACHE_HIT", "L1 cache", "Instruction fetches that the instruction cache served."},
    {"ICACHE_MISS", "L1 cache", "Instruction fetches that missed the instruction cache."},
    {"LOAD_STORE_CACHE_ACCESS", "L1 cache", "Accesses to the data cache."},
    {"LOAD_STORE_CACHE_HIT", "L1 cache", "Accesses that the data cache served."},
    {"LOAD_STORE_CACHE_BYTE_READ", "L1 cache", "Bytes read from the data cache."},
    {"LOAD_STORE_CACHE_BYTE_WRITE", "L1 cache", "Bytes written to the data cache."},
    {"SLM_BYTE_READ", "L1 cache", "Bytes read from shared local memory."},
    {"SLM_BYTE_WRITE", "L1 cache", "Bytes written to shared local memory."},
    {"SLM_BANK_CONFLICT_COUNT", "L1 cache", "Shared local memory accesses that waited for a bank."},
    {"L3_HIT", "L3 cache", "Requests that L3 served."},
    {"L3_MISS", "L3 cache", "Requests that L3 passed on to memory."},
    {"L3_READ", "L3 cache", "Read requests to L3."},
    {"L3_WRITE", "L3 cache", "Write requests to L3."},
    {"L3_BYTE_READ", "L3 cache", "Bytes read from L3."},
    {"L3_BYTE_WRITE", "L3 cache", "Bytes written to L3."},
    {"L3_ATOMIC_ACCESS", "L3 cache", "Atomic requests to L3."},
    {"L3_STALL", "L3 cache", "Percentage of time in which an L3 bank could take no request."},
    {"GPU_MEMORY_BYTE_READ", "Memory", "Bytes read from device memory."},
    {"GPU_MEMORY_BYTE_WRITE", "Memory", "Bytes written to device memory."},
    {"GPU_MEMORY_BYTE_READ_RATE", "Memory", "Read bandwidth of device memory."},
    {"GPU_MEMORY_BYTE_WRITE_RATE", "Memory", "Write bandwidth of device memory."},
    {"GPU_MEMORY_REQUEST_QUEUE_FULL", "Memory", "Percentage of time with the memory request queue full."},
    {"TLB_MISS", "Memory", "Address translations that missed the TLB."},
    {"HOST_TO_GPUMEM_TRANSACTION_READ", "Host link", "Reads of device memory by the host."},
    {"HOST_TO_GPUMEM_TRANSACTION_WRITE", "Host link", "Writes to device memory by the host."},
    {"SYSMEM_TRANSACTION_READ", "Host link", "Reads of host memory by the GPU."},
    {"SYSMEM_TRANSACTION_WRITE", "Host link", "Writes to host memory by the GPU."},
    {"MERT_PCIE_BYTE_READ", "Host link", "Bytes that the memory router read over PCIe."},
    {"MERT_PCIE_BYTE_WRITE", "Host link", "Bytes that the memory router wrote over PCIe."},

    {"GpuBusy", "GPU", "Percentage of time with a command in progress on any engine."},
    {"CsThreads", "EU array", "Hardware threads started for compute kernels."},
    {"VsThreads", "EU array", "Hardware threads started for vertex shaders."},
    {"PsThreads", "EU array", "Hardware threads started for pixel shaders."},
    {"EuActive", "EU array", "Percentage of time in which an execution unit executed an instruction."},
    {"EuStall", "EU array", "Percentage of time in which an execution unit had threads and none could run."},
    {"EuThreadOccupancy", "EU array", "Percentage of thread slots in use."},
    {"EuAvgIpcRate", "EU array", "Instructions issued per active cycle."},
    {"FpuActive", "EU array", "Percentage of time with the floating-point pipe in use."},
    {"EmActive", "EU array", "Percentage of time with the extended math pipe in use."},
    {"EuSendActive", "EU array", "Percentage of time with the send pipe in use."},
    {"ShaderBarriers", "EU array", "Barrier messages sent."},
    {"ShaderAtomics", "L3 cache", "Atomic messages sent."},
    {"ShaderMemoryAccesses", "L3 cache", "Memory messages that reached L3."},
    {"SlmBytesRead", "L3 cache", "Bytes read from shared local memory."},
    {"SlmBytesWritten", "L3 cache", "Bytes written to shared local memory."},
    {"L3ShaderThroughput", "L3 cache", "Bytes moved between execution units and L3."},
    {"L3Lookups", "L3 cache", "Requests to L3."},
    {"L3Misses", "L3 cache", "Requests that L3 passed on to memory."},
    {"GtiReadThroughput", "Memory", "Bytes read from system memory."},
    {"GtiWriteThroughput", "Memory", "Bytes written to system memory."},
    {"RasterizedPixels", "3D pipe", "Pixels that the rasteriser produced."},
    {"SamplerTexels", "3D pipe", "Texels that the samplers looked up."},
};
// clang-format on

constexpr Recipe kXeGroups[] = {
    {"ComputeBasic", "A first look at a compute workload",
     "GPU_BUSY GPGPU_THREADGROUP_COUNT XVE_COMPUTE_THREAD_COUNT XVE_ACTIVE XVE_STALL XVE_THREADS_OCCUPANCY_ALL "
     "XVE_INST_EXECUTED_ALU0* XVE_INST_EXECUTED_ALU1* XVE_INST_EXECUTED_XMX_ALL* XVE_INST_EXECUTED_SEND* "
     "XVE_INST_EXECUTED_CONTROL* L3_BYTE* GPU_MEMORY_BYTE*"},
    {"ComputeExtended", "Most of the compute counters at once",
     "GPU_BUSY GPGPU* COMMAND* XVE_COMPUTE* XVE_ACTIVE XVE_STALL XVE_BUSY XVE_THREADS* XVE_AVG* XVE_INST* XVE_PIPE* "
     "XVE_ATOMIC* XVE_BARRIER* ICACHE* LOAD_STORE* SLM_BYTE* L3* GPU_MEMORY* TLB_MISS"},
    {"VectorEngineProfile", "Instructions by pipe and by type",
     "GPU_BUSY XVE_ACTIVE XVE_STALL XVE_THREADS* XVE_AVG* XVE_INST* XVE_PIPE*"},
    {"VectorEngineStalls", "Why vector engines wait",
     "GPU_BUSY XVE_ACTIVE XVE_STALL* XVE_THREADS* XVE_BARRIER* ICACHE*"},
    {"MemoryProfile", "Traffic to device memory and to the host",
     "GPU_BUSY GPU_MEMORY* TLB_MISS L3_MISS HOST* SYSMEM* COMMAND_PARSER_COPY*"},
    {"DeviceCacheProfile", "The L3 cache", "GPU_BUSY L3* GPU_MEMORY_BYTE_READ GPU_MEMORY_BYTE_WRITE XVE_ATOMIC*"},
    {"L1ProfileReadWriteBytes", "The data cache and shared local memory", "XVE_ACTIVE XVE_STALL LOAD_STORE* SLM_BYTE*"},
    {"L1ProfileSlmBankConflicts", "Bank conflicts in shared local memory", "XVE_ACTIVE XVE_STALL SLM*"},
    {"GpuBusyness", "Which engines have work", "GPU_BUSY COMMAND* GPGPU* XVE_COMPUTE* XVE_BUSY"},
    {"MertBasic", "The memory router, in a domain of its own", "MERT*", kMertDomain},
};

constexpr Recipe kGen12Groups[] = {
    {"ComputeBasic", "A first look at a compute workload",
     "GpuBusy CsThreads EuActive EuStall EuThreadOccupancy Slm* Shader* L3ShaderThroughput Gti*"},
    {"RenderBasic", "A first look at a graphics workload",
     "GpuBusy VsThreads PsThreads CsThreads EuActive EuStall RasterizedPixels SamplerTexels Gti*"},
    {"EuActivity1", "Use of the execution units' pipes", "GpuBusy Eu* FpuActive EmActive"},
    {"L3_1", "The L3 cache", "GpuBusy EuActive EuStall L3*"},
    {"GpuBusyness", "Which engines have work", "GpuBusy CsThreads VsThreads PsThreads EuThreadOccupancy"},
};

void addMatches(MetricSet& set, std::span<const Definition> definitions, std::string_view pattern) {
  const bool prefix = pattern.ends_with('*');
  if (prefix) pattern.remove_suffix(1);
  for (const auto& [name, component, description] : definitions) {
    const bool matches = prefix ? std::string_view(name).starts_with(pattern) : pattern == name;
    if (matches) set.metrics.push_back(inferMetric(name, description, component));
  }
}

}  // namespace

std::vector<MetricSet> builtInCatalogue() {
  using Recipes = std::span<const Recipe>;
  const bool xe2 = model().family == Family::kBattlemage;
  std::vector<MetricSet> sets;
  for (const Recipe& recipe : xe2 ? xe2Groups() : model().integrated() ? Recipes(kGen12Groups) : Recipes(kXeGroups)) {
    MetricSet& set = sets.emplace_back(MetricSet{recipe.name, recipe.description, recipe.domain});
    const std::string patterns = std::string("GpuTime GpuCoreClocks AvgGpuCoreFrequencyMHz ") + recipe.metrics;
    for (const auto pattern : split(patterns, ' ')) {
      addMatches(set, kDefinitions, pattern);
      if (xe2) addMatches(set, xe2Definitions(), pattern);
    }
  }
  return sets;
}

}  // namespace zescope::sim
