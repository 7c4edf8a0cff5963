#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "capture/objects.h"
#include "common/json.h"
#include "opencl-layer/driver.h"

namespace zescope::capture {

using Events = std::vector<cl_event>;

struct Launch {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint dimensions;
  const size_t* offset;
  const size_t* global;
  const size_t* local;
};

// One launch, with its buffers from before and after it. Reads are only enqueued and never waited for, since the
// queue may be held up by a user event that the program has yet to set.
class Snapshot {
 public:
  enum Moment { before, after };

  Snapshot(const Launch& launch, std::string stem);

  // Reads the buffers once the events have passed. Gives what the next command must wait for.
  // The reads form a chain and their events are never released: PoCL 3.1 aborts if a failure reaches a freed event.
  Events read(Moment moment, Events waitFor);

  // Writes the files, given how the reads ended. Later calls do nothing, but return only once the first has.
  void save(cl_int status);
  // Frees the contents of a launch that the driver refused.
  void discard();

 private:
  struct Buffer {
    cl_mem handle;
    // The buffer that it is a part of, or itself.
    cl_mem whole;
    size_t offset;
    size_t size;
    // Both are zero unless it is an image.
    std::array<size_t, 3> region{};
    cl_image_format format{};
    std::unique_ptr<char[]> contents[2];
  };

  Json describeArguments(cl_kernel kernel);
  size_t add(cl_mem handle);
  static void measureImage(Buffer& image);
  void allocate();
  cl_int enqueueRead(const Buffer& buffer, char* into, const Events& waitFor, cl_event* done) const;
  void writeContents();

  cl_command_queue queue_;
  std::string stem_;
  std::vector<Buffer> buffers_;
  Json::Fields description_;
  // Why the buffers are not saved.
  std::string problem_;
  std::once_flag ended_;
};

// OpenCL wants null for an empty list.
inline const cl_event* listOf(const Events& events) {
  return events.empty() ? nullptr : events.data();
}

}  // namespace zescope::capture
