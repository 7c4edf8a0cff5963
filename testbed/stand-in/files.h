// The files of /sys and /proc whose contents the kernel works out at each read, or checks at each write.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

namespace stand_in {

/** Whether a file that starts so may be one whose contents are ours. It spares other reads any cost. */
bool mayBeComputed(std::string_view start);

/** The whole contents now, if they differ from what is stored. */
std::optional<std::string> computedContents(const std::string& path);

/** An errno value, or 0 if the kernel would take this write. */
int checkWrite(const std::string& path, std::string_view text);

/** What DRM adds to a client's fdinfo, or nothing if `fd` of that process is not the GPU. */
std::string clientUsage(const std::string& process, const std::string& fd);

/** The share of the time that engines of this class are busy. xe and i915 number the classes alike. */
double busyShare(unsigned engineClass);

bool isXe();

}  // namespace stand_in
