// The five groups of an Arc B580 that concern compute. Each has the metrics that it has on that GPU, in their order.

#include "simulator/metrics/recipe.h"

namespace zescope::sim {
namespace {

// clang-format off
constexpr Definition kDefinitions[] = {
    {"ResultUncertainty", "GPU", "How far a very short interval makes the other values doubtful, in percent."},
    {"ASYNC_GPGPU_THREADGROUP_COUNT", "Dispatch", "Work-groups started from a compute engine."},
    {"ASYNC_GPGPU_THREAD_EXIT_COUNT", "Dispatch", "Hardware threads of a compute engine that ended."},
    {"GPGPU_DISPATCH", "Dispatch", "Percentage of time spent handing out compute threads."},
    {"COMMAND_PARSER_COMPUTE_ENGINE_DISPATCH_KERNEL_COUNT", "Dispatch", "Kernels that a compute engine launched."},
    {"COMMAND_PARSER_RENDER_ENGINE_DISPATCH_KERNEL_COUNT", "Dispatch", "Kernels that the render engine launched."},
    {"COMMAND_PARSER_RENDER_ENGINE_BUSY", "Dispatch", "Percentage of time with a context on the render engine."},
    {"COMMAND_PARSER_FLUSH_COUNT", "Dispatch", "Flushes that the engines waited for."},
    {"THREAD_DISPATCH_QUEUE0_ACTIVE", "Dispatch", "Percentage of time starting threads from the render queue."},
    {"THREAD_DISPATCH_QUEUE0_STALL", "Dispatch", "Percentage of time with no slot for a thread of the render queue."},
    {"THREADGROUP_DISPATCH_QUEUE0_RESOURCE_STALL", "Dispatch", "Percentage of time with no room for a render work-group."},
    {"THREADGROUP_DISPATCH_QUEUE0_INPUT_AVAILABLE", "Dispatch", "Percentage of time with a render work-group waiting."},
    {"THREAD_DISPATCH_QUEUE1_ACTIVE", "Dispatch", "Percentage of time starting threads from the compute queue."},
    {"THREAD_DISPATCH_QUEUE1_STALL", "Dispatch", "Percentage of time with no slot for a thread of the compute queue."},
    {"THREADGROUP_DISPATCH_QUEUE1_RESOURCE_STALL", "Dispatch", "Percentage of time with no room for a compute work-group."},
    {"THREADGROUP_DISPATCH_QUEUE1_INPUT_AVAILABLE", "Dispatch", "Percentage of time with a compute work-group waiting."},
    {"XVE_INST_EXECUTED_ALU2_ALL", "Vector engine", "Execution slots used on the matrix pipe, of two clocks each."},
    {"XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION", "Vector engine", "Percentage of time with the matrix pipe in use."},
    {"XVE_INST_EXECUTED_BARRIER", "Vector engine", "Barrier instructions."},
    {"XVE_INST_EXECUTED_FP64_2ND", "Vector engine", "Double-precision slots on the second pipe."},
    {"XVE_INST_EXECUTED_NONDIVERGENT", "Vector engine", "Execution slots with every lane enabled."},
    {"XVE_INST_EXECUTED_PREDICATION", "Vector engine", "Execution slots of predicated instructions."},
    {"XVE_INST_EXECUTED_XMX_INT2", "Vector engine", "Matrix execution slots used with 2-bit integers."},
    {"XVE_INST_EXECUTED_XMX_INT4", "Vector engine", "Matrix execution slots used with 4-bit integers."},
    {"XVE_MULTIPLE_PIPE_ACTIVE", "Vector engine", "Percentage of time with two or more pipes in use."},
    {"XVE_PIPE_ALU0_AND_ALU2_ACTIVE", "Vector engine", "Percentage of time with the floating-point and matrix pipes in use."},
    {"XVE_SHARED_FUNCTION_ACCESS_HOLD", "Vector engine", "Percentage of time in which a shared unit held up a message."},
    {"XVE_STALL_PIPESTALL", "Vector engine", "Percentage of time stalled on a busy pipe."},
    {"XVE_STALL_PS_DEPENDENCY", "Vector engine", "Percentage of time stalled on the order of pixels."},
    {"LOAD_STORE_CACHE_PARTIAL_WRITE_COUNT", "L1 cache", "Writes that filled only part of a line."},
    {"LOAD_STORE_CACHE_INPUT_AVAILABLE", "L1 cache", "Percentage of time with a request waiting for the data cache."},
    {"LOAD_STORE_CACHE_OUTPUT_READY", "L1 cache", "Percentage of time with a reply waiting in the data cache."},
    {"LOAD_STORE_CACHE_NUMBER_OF_BANK_ACCESS_COUNT", "L1 cache", "Accesses to the data cache's banks."},
    {"SLM_ACCESS_COUNT", "L1 cache", "Accesses to shared local memory."},
    {"XVE_LOAD_STORE_CACHE_REGISTER_REQUEST_COUNT", "L1 cache", "Registers sent to the data cache."},
    {"XVE_LOAD_STORE_CACHE_REGISTER_RESPONSE_COUNT", "L1 cache", "Registers that the data cache sent back."},
    {"XVE_LOAD_STORE_CACHE_ATOMIC_MESSAGE_COUNT", "L1 cache", "Atomic messages to the data cache."},
    {"XVE_LOAD_STORE_CACHE_FENCE_MESSAGE_COUNT", "L1 cache", "Fence messages to the data cache."},
    {"XVE_LOAD_STORE_CACHE_READ_MESSAGE_COUNT", "L1 cache", "Read messages to the data cache."},
    {"XVE_LOAD_STORE_CACHE_WRITE_MESSAGE_COUNT", "L1 cache", "Write messages to the data cache."},
    {"XVE_SLM_ATOMIC_MESSAGE_COUNT", "L1 cache", "Atomic messages to shared local memory."},
    {"XVE_SLM_FENCE_MESSAGE_COUNT", "L1 cache", "Fence messages to shared local memory."},
    {"XVE_SLM_READ_MESSAGE_COUNT", "L1 cache", "Read messages to shared local memory."},
    {"XVE_SLM_WRITE_MESSAGE_COUNT", "L1 cache", "Write messages to shared local memory."},
    {"L3_BUSY", "L3 cache", "Percentage of time with a request in an L3 bank."},
    {"L3_INPUT_AVAILABLE", "L3 cache", "Percentage of time with a request waiting for L3."},
    {"L3_OUTPUT_READY", "L3 cache", "Percentage of time with a reply waiting in L3."},
    {"L3_SUPERQ_FULL", "L3 cache", "Percentage of time with an L3 bank's queue full."},
    {"ICACHE_L3_HIT", "L3 cache", "L3 hits for the instruction cache."},
    {"ICACHE_L3_READ", "L3 cache", "L3 reads for the instruction cache."},
    {"LOAD_STORE_CACHE_L3_HIT", "L3 cache", "L3 hits for the data cache."},
    {"LOAD_STORE_CACHE_L3_READ", "L3 cache", "L3 reads for the data cache."},
    {"LOAD_STORE_CACHE_L3_WRITE", "L3 cache", "L3 writes for the data cache."},
    {"COMPRESSOR_INPUT", "Memory", "Writes that entered the memory compressor."},
    {"COMPRESSOR_OUTPUT", "Memory", "Writes that left the memory compressor."},
    {"GPU_MEMORY_L3_READ", "Memory", "Reads of device memory for L3 misses."},
    {"GPU_MEMORY_L3_WRITE", "Memory", "Writes of device memory for L3 evictions."},
    {"GPU_MEMORY_READ", "Memory", "Reads of device memory."},
    {"GPU_MEMORY_WRITE", "Memory", "Writes to device memory."},
    {"COPY_ENGINE_READ_REQUEST", "Memory", "Reads by the copy engines."},
    {"COPY_ENGINE_WRITE_REQUEST", "Memory", "Writes by the copy engines."},
    {"COPY_ENGINE_REQUEST_STALL", "Memory", "Percentage of time in which a copy engine waited for memory."},
    {"GPU_MEMORY_32B_TRANSACTION_READ", "Memory", "Reads of 32 bytes from device memory."},
    {"GPU_MEMORY_32B_TRANSACTION_WRITE", "Memory", "Writes of 32 bytes to device memory."},
    {"GPU_MEMORY_64B_TRANSACTION_READ", "Memory", "Reads of 64 bytes from device memory."},
    {"GPU_MEMORY_64B_TRANSACTION_WRITE", "Memory", "Writes of 64 bytes to device memory."},
    {"IA_VERTEX", "3D pipe", "Vertices drawn."},
    {"RASTERIZER_SAMPLE_OUTPUT", "3D pipe", "Samples that the rasteriser produced."},
    {"AMFS_L3_ACCESS", "3D pipe", "L3 requests for texture-space shading."},
    {"AMFS_L3_HIT", "3D pipe", "L3 hits for texture-space shading."},
    {"AMFS_L3_WRITE", "3D pipe", "L3 writes for texture-space shading."},
    {"COLOR_L3_ACCESS", "3D pipe", "L3 requests for colour buffers."},
    {"COLOR_L3_HIT", "3D pipe", "L3 hits for colour buffers."},
    {"Z_L3_ACCESS", "3D pipe", "L3 requests for depth buffers."},
    {"Z_L3_HIT", "3D pipe", "L3 hits for depth buffers."},
    {"SAMPLER_L3_HIT", "3D pipe", "L3 hits for the samplers."},
    {"SAMPLER_L3_READ", "3D pipe", "L3 reads for the samplers."},
};
// clang-format on

#define IN_EVERY_GROUP                                                                          \
  "ResultUncertainty GPU_BUSY IA_VERTEX GPGPU_THREADGROUP_COUNT ASYNC_GPGPU_THREADGROUP_COUNT " \
  "RASTERIZER_SAMPLE_OUTPUT "

constexpr Recipe kRecipes[] = {
    {"ComputeBasic", "A first look at a compute workload",
     IN_EVERY_GROUP
     "ICACHE_HIT ICACHE_MISS XVE_ACTIVE XVE_INST_EXECUTED_ALU0_ALL XVE_INST_EXECUTED_ALU1_ALL "
     "XVE_INST_EXECUTED_SEND_ALL XVE_INST_ISSUED_ALL XVE_SHARED_FUNCTION_ACCESS_HOLD XVE_STALL "
     "XVE_THREADS_OCCUPANCY_ALL XVE_INST_EXECUTED_ALU2_ALL XVE_MULTIPLE_PIPE_ACTIVE "
     "LOAD_STORE_CACHE_PARTIAL_WRITE_COUNT SLM_BANK_CONFLICT_COUNT SLM_BYTE_READ SLM_BYTE_WRITE "
     "LOAD_STORE_CACHE_BYTE_READ LOAD_STORE_CACHE_BYTE_WRITE LOAD_STORE_CACHE_ACCESS LOAD_STORE_CACHE_HIT "
     "L3_ATOMIC_ACCESS L3_HIT L3_MISS L3_READ L3_WRITE L3_STALL COMPRESSOR_INPUT COMPRESSOR_OUTPUT "
     "GPU_MEMORY_BYTE_READ GPU_MEMORY_BYTE_WRITE GPU_MEMORY_BYTE_READ_RATE GPU_MEMORY_BYTE_WRITE_RATE "
     "GPU_MEMORY_L3_READ GPU_MEMORY_L3_WRITE GPU_MEMORY_REQUEST_QUEUE_FULL TLB_MISS ASYNC_GPGPU_THREAD_EXIT_COUNT "
     "GPGPU_DISPATCH COMMAND_PARSER_COMPUTE_ENGINE_BUSY COMMAND_PARSER_COMPUTE_ENGINE_DISPATCH_KERNEL_COUNT "
     "COMMAND_PARSER_COPY_ENGINE_BUSY COMMAND_PARSER_FLUSH_COUNT COMMAND_PARSER_RENDER_ENGINE_BUSY "
     "COMMAND_PARSER_RENDER_ENGINE_DISPATCH_KERNEL_COUNT XVE_PIPE_ALU0_AND_ALU1_ACTIVE XVE_PIPE_ALU0_AND_ALU2_ACTIVE "
     "XVE_INST_EXECUTED_ALU0_ALL_UTILIZATION XVE_INST_EXECUTED_ALU1_ALL_UTILIZATION "
     "XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION HOST_TO_GPUMEM_TRANSACTION_READ HOST_TO_GPUMEM_TRANSACTION_WRITE "
     "SYSMEM_TRANSACTION_READ SYSMEM_TRANSACTION_WRITE"},
    {"DeviceCacheProfile", "Who uses the L3 cache",
     IN_EVERY_GROUP
     "AMFS_L3_ACCESS AMFS_L3_HIT AMFS_L3_WRITE COLOR_L3_ACCESS COLOR_L3_HIT ICACHE_L3_HIT ICACHE_L3_READ "
     "LOAD_STORE_CACHE_L3_HIT LOAD_STORE_CACHE_L3_READ LOAD_STORE_CACHE_L3_WRITE SAMPLER_L3_HIT SAMPLER_L3_READ "
     "Z_L3_ACCESS Z_L3_HIT L3_BUSY L3_INPUT_AVAILABLE L3_OUTPUT_READY L3_SUPERQ_FULL L3_ATOMIC_ACCESS L3_HIT L3_MISS "
     "L3_READ L3_STALL L3_WRITE GPU_MEMORY_L3_READ GPU_MEMORY_L3_WRITE GPU_MEMORY_READ GPU_MEMORY_WRITE"},
    {"MemoryProfile", "Traffic from the vector engines out to the host",
     IN_EVERY_GROUP
     "COMPRESSOR_INPUT COMPRESSOR_OUTPUT GPU_MEMORY_32B_TRANSACTION_READ GPU_MEMORY_32B_TRANSACTION_WRITE "
     "GPU_MEMORY_64B_TRANSACTION_READ GPU_MEMORY_64B_TRANSACTION_WRITE GPU_MEMORY_BYTE_READ GPU_MEMORY_BYTE_WRITE "
     "GPU_MEMORY_BYTE_READ_RATE GPU_MEMORY_BYTE_WRITE_RATE GPU_MEMORY_L3_READ GPU_MEMORY_L3_WRITE "
     "GPU_MEMORY_REQUEST_QUEUE_FULL TLB_MISS L3_ATOMIC_ACCESS L3_BUSY L3_HIT L3_INPUT_AVAILABLE L3_MISS "
     "L3_OUTPUT_READY L3_READ L3_STALL L3_SUPERQ_FULL L3_WRITE LOAD_STORE_CACHE_ACCESS LOAD_STORE_CACHE_BYTE_READ "
     "LOAD_STORE_CACHE_BYTE_WRITE LOAD_STORE_CACHE_HIT LOAD_STORE_CACHE_INPUT_AVAILABLE "
     "LOAD_STORE_CACHE_NUMBER_OF_BANK_ACCESS_COUNT LOAD_STORE_CACHE_OUTPUT_READY "
     "LOAD_STORE_CACHE_PARTIAL_WRITE_COUNT SLM_ACCESS_COUNT SLM_BANK_CONFLICT_COUNT SLM_BYTE_READ SLM_BYTE_WRITE "
     "XVE_LOAD_STORE_CACHE_ATOMIC_MESSAGE_COUNT XVE_LOAD_STORE_CACHE_FENCE_MESSAGE_COUNT "
     "XVE_LOAD_STORE_CACHE_READ_MESSAGE_COUNT XVE_LOAD_STORE_CACHE_REGISTER_REQUEST_COUNT "
     "XVE_LOAD_STORE_CACHE_REGISTER_RESPONSE_COUNT XVE_LOAD_STORE_CACHE_WRITE_MESSAGE_COUNT "
     "XVE_SLM_ATOMIC_MESSAGE_COUNT XVE_SLM_FENCE_MESSAGE_COUNT XVE_SLM_READ_MESSAGE_COUNT "
     "XVE_SLM_WRITE_MESSAGE_COUNT COPY_ENGINE_READ_REQUEST COPY_ENGINE_REQUEST_STALL COPY_ENGINE_WRITE_REQUEST "
     "HOST_TO_GPUMEM_TRANSACTION_READ HOST_TO_GPUMEM_TRANSACTION_WRITE SYSMEM_TRANSACTION_READ "
     "SYSMEM_TRANSACTION_WRITE"},
    {"VectorEngineProfile", "Instructions by pipe and by type",
     IN_EVERY_GROUP
     "ICACHE_HIT ICACHE_MISS XVE_ACTIVE XVE_INST_EXECUTED_ALU0_ALL XVE_INST_EXECUTED_ALU1_ALL "
     "XVE_INST_EXECUTED_ALU2_ALL XVE_INST_EXECUTED_BARRIER XVE_INST_EXECUTED_BITCONV XVE_INST_EXECUTED_CONTROL_ALL "
     "XVE_INST_EXECUTED_FP16 XVE_INST_EXECUTED_FP32 XVE_INST_EXECUTED_FP64 XVE_INST_EXECUTED_FP64_2ND "
     "XVE_INST_EXECUTED_INT16 XVE_INST_EXECUTED_INT32 XVE_INST_EXECUTED_INT64 XVE_INST_EXECUTED_MATH "
     "XVE_INST_EXECUTED_NONDIVERGENT XVE_INST_EXECUTED_PREDICATION XVE_INST_EXECUTED_SEND_ALL "
     "XVE_INST_EXECUTED_XMX_BF16 XVE_INST_EXECUTED_XMX_FP16 XVE_INST_EXECUTED_XMX_INT2 XVE_INST_EXECUTED_XMX_INT4 "
     "XVE_INST_EXECUTED_XMX_INT8 XVE_INST_ISSUED_ALL XVE_MULTIPLE_PIPE_ACTIVE XVE_PIPE_ALU0_AND_ALU1_ACTIVE "
     "XVE_PIPE_ALU0_AND_ALU2_ACTIVE XVE_THREADS_OCCUPANCY_ALL L3_ATOMIC_ACCESS L3_BUSY L3_HIT L3_INPUT_AVAILABLE "
     "L3_MISS L3_OUTPUT_READY L3_READ L3_STALL L3_SUPERQ_FULL L3_WRITE COMMAND_PARSER_COMPUTE_ENGINE_BUSY "
     "COMMAND_PARSER_COMPUTE_ENGINE_DISPATCH_KERNEL_COUNT COMMAND_PARSER_RENDER_ENGINE_BUSY "
     "COMMAND_PARSER_RENDER_ENGINE_DISPATCH_KERNEL_COUNT COMPRESSOR_INPUT COMPRESSOR_OUTPUT GPU_MEMORY_BYTE_READ "
     "GPU_MEMORY_BYTE_WRITE GPU_MEMORY_BYTE_READ_RATE GPU_MEMORY_BYTE_WRITE_RATE TLB_MISS "
     "GPU_MEMORY_REQUEST_QUEUE_FULL"},
    {"VectorEngineStalls", "Why vector engines wait",
     IN_EVERY_GROUP
     "XVE_STALL_ALUWR XVE_STALL_BARRIER XVE_STALL_CONTROL XVE_STALL_INSTFETCH XVE_STALL_OTHER XVE_STALL_PIPESTALL "
     "XVE_STALL_PS_DEPENDENCY XVE_STALL_SBID XVE_STALL_SENDWR THREAD_DISPATCH_QUEUE0_ACTIVE "
     "THREAD_DISPATCH_QUEUE0_STALL THREAD_DISPATCH_QUEUE1_ACTIVE THREAD_DISPATCH_QUEUE1_STALL "
     "THREADGROUP_DISPATCH_QUEUE0_RESOURCE_STALL THREADGROUP_DISPATCH_QUEUE1_RESOURCE_STALL XVE_ACTIVE "
     "XVE_SHARED_FUNCTION_ACCESS_HOLD XVE_STALL XVE_THREADS_OCCUPANCY_ALL XVE_MULTIPLE_PIPE_ACTIVE "
     "XVE_PIPE_ALU0_AND_ALU1_ACTIVE XVE_PIPE_ALU0_AND_ALU2_ACTIVE THREADGROUP_DISPATCH_QUEUE0_INPUT_AVAILABLE "
     "THREADGROUP_DISPATCH_QUEUE1_INPUT_AVAILABLE"},
};

}  // namespace

std::span<const Definition> xe2Definitions() {
  return kDefinitions;
}

std::span<const Recipe> xe2Groups() {
  return kRecipes;
}

}  // namespace zescope::sim
