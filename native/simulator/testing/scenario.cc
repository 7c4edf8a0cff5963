#include "simulator/testing/scenario.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace zescope::sim {
namespace {

constexpr char kChildMark[] = "ZESCOPE_TEST_SCENARIO";

// The child's whole environment is `variables`.
int runChild(std::vector<std::string> variables) {
  const auto program = std::filesystem::read_symlink("/proc/self/exe");
  std::string stateFile = std::filesystem::temp_directory_path() / "zescope-test-XXXXXX";
  close(mkstemp(stateFile.data()));
  variables.push_back(std::string(kChildMark) + "=1");
  variables.push_back("ZESCOPE_SIMULATOR_STATE=" + stateFile);
  variables.push_back("ZE_ENABLE_ALT_DRIVERS=" + (program.parent_path() / "libze_simulator.so").string());
  std::vector<char*> environment;
  for (auto& variable : variables) environment.push_back(variable.data());
  environment.push_back(nullptr);

  const std::string filter = std::string("--test-case=") + doctest::getContextOptions()->currentTest->m_name;
  const char* words[] = {program.c_str(), filter.c_str(), "--minimal", nullptr};
  pid_t child = 0;
  int status = posix_spawn(&child, words[0], nullptr, nullptr, const_cast<char**>(words), environment.data());
  if (status == 0) waitpid(child, &status, 0);
  std::filesystem::remove(stateFile);
  return status;
}

}  // namespace

bool ranInChildren(const std::vector<std::string>& variables) {
  if (std::getenv(kChildMark)) {
    state().conditions.workload = kSteady;
    return false;
  }
  REQUIRE(std::string_view(doctest::getContextOptions()->currentTest->m_name).find(',') == std::string_view::npos);
  std::vector<std::string> libraryPaths = {std::getenv("LD_LIBRARY_PATH") ?: ""};
  if (const char* newer = std::getenv("ZESCOPE_TEST_NEWER_LOADER")) libraryPaths.emplace_back(newer);
  for (const auto& folder : libraryPaths) {
    INFO("with LD_LIBRARY_PATH=", folder);
    auto all = variables;
    all.push_back("LD_LIBRARY_PATH=" + folder);
    CHECK(runChild(all) == 0);
  }
  return true;
}

bool loaderIsNewer() {
  return ze::loader().find<void()>("zeInitDrivers") != nullptr;
}

std::string takeViolations() {
  const Lock lock;
  auto& violations = state().violations;
  std::string lines;
  for (uint64_t number = violations.first(); number < violations.added; number++) {
    lines.append(violations[number].text).append("\n");
  }
  violations.added = 0;
  return lines;
}

void waitUntil(const std::function<bool()>& condition) {
  while (!condition()) usleep(500);
}

ze::Context contextOn(const ze::Device& device) {
  const ze_context_desc_t desc{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ze::Context context;
  ZE_CALL(zeContextCreate, device.driver, &desc, context.out());
  return context;
}

}  // namespace zescope::sim
