#include "tracer/hook.h"

#include <dlfcn.h>
#include <level_zero/layers/zel_tracing_api.h>

#include <map>

namespace zescope::tracer {
namespace {

void* layer;
zel_tracer_handle_t registration;
// Never destroyed, since the program's threads may still be calling at exit.
auto& wraps = *new std::map<std::string, Wrap*, std::less<>>;

void hookExtensions() {
  HOOK(zeDriverGetExtensionFunctionAddress).after([](Tracer&, auto, const char* name, void** function) {
    if (const auto found = wraps.find(name); found != wraps.end() && *function) *function = found->second(*function);
  });
}

// The loader is still starting and refuses calls, so these go straight to its layer.
void attach() {
  // zel_tracer_dditable_t, whose header Debian's package cannot compile. A newer layer may fill more slots.
  struct {
    decltype(zelTracerCreate)* create;
    void *destroy, *setPrologues, *setEpilogues;
    decltype(zelTracerSetEnabled)* setEnabled;
    void* spare[64];
  } table{};
  using GetTable = ze_result_t(ze_api_version_t, void*);
  auto* getTable = reinterpret_cast<GetTable*>(dlsym(layer, "zelGetTracerApiProcAddrTable"));
  if (!getTable || !dlsym(layer, "zelTracerKernelCreateRegisterCallback"))
    throw std::runtime_error("the Level Zero loader is too old");
  ze::check("zelGetTracerApiProcAddrTable", getTable(ZE_API_VERSION_1_0, &table));
  // The layer wants some user data, whatever it is.
  const zel_tracer_desc_t desc{ZEL_STRUCTURE_TYPE_TRACER_DESC, nullptr, &registration};
  ze::check("zelTracerCreate", table.create(&desc, &registration));
  for (auto add : {hookLaunches, hookObjects, hookExecutions, hookMemory, hookExtensions}) add();
  startTracing();
  ze::check("zelTracerSetEnabled", table.setEnabled(registration, true));
}

}  // namespace

void addHook(const char* call, LayerCallback* prologue, LayerCallback* epilogue, Wrap* wrap) {
  wraps[call] = wrap;
  // As zel_tracer_reg_t numbers them.
  enum Moment : uint32_t { kPrologue, kEpilogue };
  using Register = ze_result_t(zel_tracer_handle_t, Moment, LayerCallback*);
  const std::string entry = "zelTracer" + std::string(call).substr(2) + "RegisterCallback";
  // A call that this loader does not have cannot be made through it.
  if (auto* add = reinterpret_cast<Register*>(dlsym(layer, entry.c_str()))) {
    add(registration, kPrologue, prologue);
    add(registration, kEpilogue, epilogue);
  }
}

}  // namespace zescope::tracer

// Called by preload.cc with the open tracing layer. Gives the reason if the process cannot be traced.
extern "C" [[gnu::visibility("default")]] const char* zescopeAttach(void* layer) {
  try {
    zescope::tracer::layer = layer;
    zescope::tracer::attach();
    return nullptr;
  } catch (const std::exception& error) {
    static const std::string reason = error.what();
    return reason.c_str();
  }
}
