#include <sys/wait.h>
#include <unistd.h>

#include <memory>

#include "level-zero/launch/engine.h"
#include "simulator/testing/scenario.h"

namespace zescope::sim {
namespace {

using launch::Buffer;
using launch::Engine;
using launch::HostEvent;

CLIENT_TEST("an immediate list waits for its events and times its commands") {
  Engine engine(ze::devices()[0]);
  const Buffer buffer(engine, 8);
  const HostEvent gate(engine, 0), filled(engine, ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP);
  const ze_command_queue_desc_t desc{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
  launch::List list;
  ZE_CALL(zeCommandListCreateImmediate, engine.context(), engine.device().handle, &desc, list.out());
  auto* waitFor = gate.get();
  ZE_CALL(zeCommandListAppendMemoryFill, list.get(), buffer.at(0, 8), "ab", 2, 8, filled.get(), 1, &waitFor);

  ze_kernel_timestamp_result_t times{};
  CHECK_RESULT(NOT_READY, zeEventQueryKernelTimestamp, filled.get(), &times);
  ZE_CALL(zeEventHostSignal, gate.get());
  ZE_CALL(zeEventHostSynchronize, filled.get(), UINT64_MAX);
  CHECK_RESULT(SUCCESS, zeEventQueryKernelTimestamp, filled.get(), &times);
  CHECK(lowBits(times.global.kernelEnd - times.global.kernelStart, 32) == state().launches[0].ticks);
  std::string text(8, ' ');
  engine.copy(text.data(), buffer.at(0, 8), 8);
  CHECK(text == "abababab");
  CHECK(takeViolations() == "");
}

CLIENT_TEST("a regular list runs only when closed and as often as it is submitted") {
  const Engine engine(ze::devices()[0]);
  const ze_command_queue_desc_t queueDesc{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
  const ze_command_list_desc_t listDesc{ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC};
  const ze_fence_desc_t fenceDesc{ZE_STRUCTURE_TYPE_FENCE_DESC};
  launch::Queue queue;
  launch::List list;
  ze_fence_handle_t fence = nullptr;
  ZE_CALL(zeCommandQueueCreate, engine.context(), engine.device().handle, &queueDesc, queue.out());
  ZE_CALL(zeCommandListCreate, engine.context(), engine.device().handle, &listDesc, list.out());
  ZE_CALL(zeFenceCreate, queue.get(), &fenceDesc, &fence);
  char text[] = "abcd";
  ZE_CALL(zeCommandListAppendMemoryCopy, list.get(), text, text + 1, 3, nullptr, 0, nullptr);

  ze_command_list_handle_t twice[] = {list.get(), list.get()};
  CHECK_RESULT(ERROR_INVALID_ARGUMENT, zeCommandQueueExecuteCommandLists, queue.get(), 2, twice, fence);
  CHECK_VIOLATION("not closed");
  ZE_CALL(zeCommandListClose, list.get());
  ZE_CALL(zeCommandQueueExecuteCommandLists, queue.get(), 2, twice, fence);
  ZE_CALL(zeFenceHostSynchronize, fence, UINT64_MAX);
  CHECK(std::string(text) == "cddd");
  ZE_CALL(zeFenceDestroy, fence);
}

CLIENT_TEST("a copy past an allocation or from a freed one is a violation") {
  Engine engine(ze::devices()[0]);
  auto buffer = std::make_unique<Buffer>(engine, 8);
  uint8_t bytes[16];
  CHECK_THROWS(engine.copy(bytes, buffer->at(4, 0), 8));
  CHECK_VIOLATION("past the end");
  engine.run([&](auto list) {
    ZE_CALL(zeCommandListAppendMemoryCopy, list, bytes, buffer->at(0, 8), 8, nullptr, 0, nullptr);
    buffer.reset();
  });
  CHECK_VIOLATION("execution: a command uses memory that was freed");
}

CLIENT_TEST("a module of source is refused and one that is not SPIR-V ends the process") {
  const auto device = ze::devices()[0];
  const auto context = contextOn(device);
  const uint8_t source[] = "kernel void k() {}";
  ze_module_desc_t desc{ZE_STRUCTURE_TYPE_MODULE_DESC, nullptr, static_cast<ze_module_format_t>(3), sizeof source,
                        source};
  launch::Module module;
  CHECK_RESULT(ERROR_INVALID_ENUMERATION, zeModuleCreate, context.get(), device.handle, &desc, module.out(), nullptr);
  desc.format = ZE_MODULE_FORMAT_IL_SPIRV;
  if (fork() == 0) _exit(ZE_TRY(zeModuleCreate, context.get(), device.handle, &desc, module.out(), nullptr) ? 2 : 0);
  int status = 0;
  wait(&status);
  CHECK(WEXITSTATUS(status) == 1);
  CHECK_VIOLATION("not SPIR-V");
}

}  // namespace
}  // namespace zescope::sim
