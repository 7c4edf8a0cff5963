#pragma once

namespace zescope::sandbox {

// From now on this process and its descendants can make only the system calls that compilers and drivers need, and
// none that reaches the network, another process or the attributes of a file.
void restrictSystemCalls();

}  // namespace zescope::sandbox
