#pragma once

#include <string>
#include <vector>

namespace zescope::sandbox {

// Files, and folders with all that they hold. One that cannot be opened is passed over.
struct Paths {
  std::vector<std::string> readable;
  std::vector<std::string> writable;
};

// From now on this process and its descendants can open only these.
void restrictFiles(const Paths& paths);

}  // namespace zescope::sandbox
