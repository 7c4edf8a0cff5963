// The library in LD_PRELOAD. It loads the tracer when a process starts Level Zero.
//
// A program may link the loader, open it with dlopen or carry a static copy, so no call of Level Zero's can be
// interposed in all of them. But every loader asks the environment whether to trace, just before it is needed.

#include <dlfcn.h>
#include <limits.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

// The program's output is its own, so the reason goes to zescope.
void reportFailure(const char* folder, const char* reason) {
  char path[PATH_MAX];
  std::snprintf(path, sizeof path, "%s/%d.failure", folder, getpid());
  if (FILE* file = std::fopen(path, "we")) {
    std::fputs(reason, file);
    std::fclose(file);
  }
}

// The layer beside the loader is the one that matches it. The loader will find it already open.
void* openLayer(void* loader) {
  constexpr auto kLayer = "libze_tracing_layer.so.1";
  char folder[PATH_MAX], path[2 * PATH_MAX];
  if (void* layer = dlopen(kLayer, RTLD_LAZY | RTLD_NOLOAD)) return layer;
  if (dlinfo(loader, RTLD_DI_ORIGIN, folder) == 0) {
    std::snprintf(path, sizeof path, "%s/%s", folder, kLayer);
    if (void* layer = dlopen(path, RTLD_LAZY)) return layer;
  }
  return dlopen(kLayer, RTLD_LAZY);
}

void loadTracer() {
  static std::atomic_flag loaded;
  const char* folder = secure_getenv("ZESCOPE_TRACE_FOLDER");
  const char* library = secure_getenv("ZESCOPE_TRACE_LIBRARY");
  void* loader = dlopen("libze_loader.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (!folder || !library || !loader || loaded.test_and_set()) return;

  void* layer = openLayer(loader);
  void* tracer = layer ? dlopen(library, RTLD_NOW) : nullptr;
  void* attach = tracer ? dlsym(tracer, "zescopeAttach") : nullptr;
  const char* failure = attach ? reinterpret_cast<const char* (*)(void*)>(attach)(layer) : dlerror();
  if (failure) reportFailure(folder, failure);
}

}  // namespace

// Allocators call this before dlsym can work, so it goes to the C library by another name.
extern "C" [[gnu::visibility("default")]] char* getenv(const char* name) noexcept {
  if (std::strcmp(name, "ZE_ENABLE_TRACING_LAYER") == 0) loadTracer();
  return secure_getenv(name);
}
