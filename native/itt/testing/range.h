// ITT ranges for test programs that have no ittnotify: it asks the collector for its functions, as that library does.
#pragma once

#include <dlfcn.h>

#include <cstdlib>

#include "itt/interface.h"

namespace zescope::itt {

class Range {
 public:
  explicit Range(const char* name) {
    if (calls().begin) calls().begin(calls().domain("test"), {}, {}, calls().text(name));
  }
  ~Range() {
    if (calls().end) calls().end(calls().domain("test"));
  }

  static void setPaused(bool paused) {
    if (calls().pause) (paused ? calls().pause : calls().resume)();
  }

 private:
  struct Calls {
    Domain* (*domain)(const char*);
    StringHandle* (*text)(const char*);
    void (*begin)(const Domain*, Id, Id, const StringHandle*);
    void (*end)(const Domain*);
    void (*pause)(), (*resume)();
  };

  static const Calls& calls() {
    static const Calls found = [] {
      Calls it{};
      const auto place = [](auto& function) { return reinterpret_cast<void**>(&function); };
      Function functions[] = {{"__itt_domain_create", place(it.domain)},
                              {"__itt_string_handle_create", place(it.text)},
                              {"__itt_task_begin", place(it.begin)},
                              {"__itt_task_end", place(it.end)},
                              {"__itt_pause", place(it.pause)},
                              {"__itt_resume", place(it.resume)},
                              {}};
      Client client{.functions = functions};
      if (const char* path = std::getenv("INTEL_LIBITTNOTIFY64"))
        reinterpret_cast<void (*)(Client*, int)>(dlsym(dlopen(path, RTLD_LAZY), "__itt_api_init"))(&client, -1);
      return it;
    }();
    return found;
  }
};

}  // namespace zescope::itt
