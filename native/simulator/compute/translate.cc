#include "simulator/compute/translate.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

#include "simulator/compute/builtins.h"

namespace zescope::sim {
namespace {

// $1 is the folder, $2 the LLVM version and $3 the format. Clang links, and takes only the built-ins that the module
// calls. It inlines them, and leaves the optimising to PoCL. PoCL cannot read untyped pointers, and an llvm-spirv that
// never writes them refuses their name.
constexpr char kScript[] = R"(
cd "$1" && exec >log 2>&1
version=$2
tool() { name=$1; shift; if command -v "$name-$version" >/dev/null; then "$name-$version" "$@"; else "$name" "$@"; fi; }
[ "$version" = 15 ] && typed='-Xclang -no-opaque-pointers'
compile() { tool clang -x c -target spir64 $typed -w -c -emit-llvm "$@"; }
tool llvm-spirv -r --spirv-target-env=CL1.2 module.spv -o module.bc &&
compile -O1 -Xclang -disable-llvm-passes builtins.c -o builtins.bc &&
compile -O0 -Xclang -disable-O0-optnone -Xclang -mlink-bitcode-file -Xclang module.bc \
  -Xclang -mlink-builtin-bitcode -Xclang builtins.bc /dev/null -o linked.bc &&
if [ "$3" = spir ]; then mv linked.bc result; else
  write() { tool llvm-spirv --spirv-ext=$1 --spirv-allow-unknown-intrinsics=llvm.readcyclecounter linked.bc -o linked.spv; }
  { write +all,-SPV_KHR_untyped_pointers || write +all; } && mv linked.spv result
fi
)";

class TemporaryFolder {
 public:
  TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "zescope-module-XXXXXX") {
    if (!mkdtemp(path_.data())) throw std::runtime_error("cannot make the folder " + path_);
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const char* path() const { return path_.c_str(); }
  void write(const char* name, std::string_view content) const { std::ofstream(path_ + "/" + name) << content; }
  std::string read(const char* name) const {
    std::ifstream file(path_ + "/" + name);
    return {std::istreambuf_iterator(file), {}};
  }

 private:
  std::string path_;
};

}  // namespace

std::string translate(std::span<const uint8_t> spirv, uint32_t width, const std::string& llvmVersion, Format format) {
  const TemporaryFolder folder;
  folder.write("module.spv", {reinterpret_cast<const char*>(spirv.data()), spirv.size()});
  folder.write("builtins.c", builtinsFor(width));
  const char* words[] = {
      "sh",   "-c", kScript, "sh", folder.path(), llvmVersion.c_str(), format == Format::kSpir ? "spir" : "spirv",
      nullptr};
  // A profiler that is preloaded into the program must not take these tools for parts of it.
  std::vector<char*> variables;
  for (char** variable = environ; *variable; variable++) {
    if (!std::string_view(*variable).starts_with("LD_PRELOAD=")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  pid_t child;
  if (posix_spawn(&child, "/bin/sh", nullptr, nullptr, const_cast<char**>(words), variables.data()) == 0) {
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  }
  std::string result = folder.read("result");
  if (!result.empty()) return result;
  throw std::runtime_error("it could not translate the module, which takes llvm-spirv and clang " + llvmVersion +
                           ":\n" + folder.read("log"));
}

}  // namespace zescope::sim
