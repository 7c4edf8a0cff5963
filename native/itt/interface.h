#pragma once

// What a program's copy of ittnotify shares with a collector. Only the leading members that we use are declared.

#include <pthread.h>

#include <compare>

namespace zescope::itt {

// The program makes these two itself until it has loaded the collector, and asks the collector afterwards.
struct Domain {
  // The program skips the calls of a domain whose flags are zero.
  volatile int flags;
  const char* name;
  void* reserved[4];
};

struct StringHandle {
  const char* text;
  void* reserved[4];
};

struct Id {
  unsigned long long parts[3];
  auto operator<=>(const Id&) const = default;
};

// One function of the interface. The program calls it through `*pointer`, unless that is null.
struct Function {
  const char* name;
  void** pointer;
  void* beforeLoading;
  void* withoutCollector;
  int group;
};

// Each library that links ittnotify has one of these, and passes it to __itt_api_init.
struct Client {
  unsigned char magic[8];
  unsigned long version[3];
  long state[3];
  pthread_mutex_t mutex;
  void *library, *errorHandler, *libraryPath;
  // It ends with one that has no name.
  Function* functions;
};

}  // namespace zescope::itt
