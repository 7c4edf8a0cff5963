#include "simulator/device/machine.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <mutex>
#include <stdexcept>
#include <string>

#include "common/raw_clock.h"

namespace zescope::sim {
namespace {

constexpr double kDefaultDrift = 20e-6;
constexpr double kStartingCelsius = 52;

// Record locks on the file are the mutex (byte 0) and each process' sign of life (byte `owner`). The kernel drops them
// at death, and unlike pids they mean the same inside a sandbox.
constexpr off_t kMutexByte = 0;

struct Mapping {
  int file;
  State* state;
};

[[noreturn]] void failWithErrno(const std::string& what) {
  throw std::runtime_error(what + ": " + std::strerror(errno));
}

void setLock(int file, short type, off_t byte) {
  flock range{.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  while (fcntl(file, F_SETLKW, &range) != 0 && errno == EINTR) continue;
}

// A length of 0 reaches to the end.
bool lockedByAnother(int file, off_t start, off_t length) {
  flock range{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
  return fcntl(file, F_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

Identity expectedIdentity() {
  Identity identity{kStateVersion, sizeof(State)};
  copyText(identity.model, model().id);
  const int file = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
  if (file < 0) return identity;
  if (read(file, identity.bootId, sizeof identity.bootId - 1) < 0) identity.bootId[0] = '\0';
  close(file);
  return identity;
}

void powerOn(State& fresh) {
  fresh.createdNs = rawClockNs();
  for (int index = 0; index < kMaxCards; index++) {
    Card& card = fresh.cards[index];
    const double ticksPerNs = static_cast<double>(model().ticksPerSecond) * 1e-9 * (1 + kDefaultDrift);
    // Past several wraps of 32 bits, and different on each card, so that no client can assume an origin.
    card.clock = {fresh.createdNs, (5ULL << 32) + (index + 1) * 300'000'000ULL, ticksPerNs};
    for (Tile& tile : card.tiles) {
      tile.minMhz = model().minMhz;
      tile.maxMhz = model().maxMhz;
      tile.physics = {.untilNs = fresh.createdNs, .celsius = kStartingCelsius, .microjoules = 7e9};
    }
  }
}

Mapping mapStateFile() {
  const char* path = std::getenv("ZESCOPE_SIMULATOR_STATE");
  const int file = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : memfd_create("simulator", MFD_CLOEXEC);
  const std::string name = path ? path : "the state";
  if (file < 0) failWithErrno("cannot open " + name);
  setLock(file, F_WRLCK, kMutexByte);

  Identity found{};
  const Identity expected = expectedIdentity();
  const bool stale = pread(file, &found, sizeof found, 0) != sizeof found || found != expected;
  // Joining a machine that is in use needs no boot id, which a sandbox may hide.
  const bool inUse = lockedByAnother(file, kMutexByte + 1, 0);
  const bool compatible = found.size == expected.size && std::strcmp(found.model, expected.model) == 0;
  if (inUse && !compatible) {
    close(file);
    throw std::runtime_error(name + " is in use by another model or version");
  }
  const bool reset = stale && !inUse && (expected.bootId[0] || !compatible);
  if (reset && (ftruncate(file, 0) != 0 || ftruncate(file, sizeof(State)) != 0)) failWithErrno("cannot size " + name);

  void* memory = mmap(nullptr, sizeof(State), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) failWithErrno("cannot map " + name);
  auto* mapped = static_cast<State*>(memory);
  if (reset) {
    powerOn(*mapped);
    mapped->identity = expected;
  }
  setLock(file, F_UNLCK, kMutexByte);
  return {file, mapped};
}

const Mapping& mapping() {
  static const Mapping mapped = mapStateFile();
  return mapped;
}

std::recursive_mutex threadMutex;
int lockDepth = 0;
Owner ownPlace = 0;

void release(Owner dead) {
  for (Card& card : state().cards) {
    for (Tile& tile : card.tiles) {
      std::replace(std::begin(tile.streamerOwner), std::end(tile.streamerOwner), dead, Owner{});
      if (tile.queryOwner == dead) tile.queryOwner = tile.queryPools = 0;
    }
  }
  for (Ledger& ledger : state().ledgers) {
    if (ledger.owner == dead) ledger.owner = 0;
  }
  auto& launches = state().launches;
  for (uint64_t number = launches.first(); number < launches.added; number++) {
    if (launches[number].owner == dead && !launches[number].endNs) launches[number].endNs = rawClockNs();
  }
  state().processes[dead - 1] = {};
}

uint64_t pidNamespace() {
  struct stat link {};
  stat("/proc/self/ns/pid", &link);
  return link.st_ino;
}

Owner join() {
  reapTheDead();
  for (Owner owner = 1; owner <= std::size(state().processes); owner++) {
    if (state().processes[owner - 1].pid) continue;
    setLock(mapping().file, F_WRLCK, owner);
    state().processes[owner - 1] = {static_cast<uint32_t>(getpid()), pidNamespace()};
    return owner;
  }
  throw std::runtime_error("too many processes use this simulated machine");
}

Model chooseModel() {
  Model chosen = findModel(std::getenv("ZESCOPE_SIMULATOR_MODEL") ?: "arc");
  if (const char* cards = std::getenv("ZESCOPE_SIMULATOR_CARDS")) chosen.cards = std::atoi(cards);
  if (chosen.cards < 1 || chosen.cards > (chosen.integrated() ? 1 : kMaxCards)) {
    throw std::runtime_error("ZESCOPE_SIMULATOR_CARDS is from 1 to " + std::to_string(kMaxCards) + ", and 1 for igpu");
  }
  return chosen;
}

}  // namespace

const Model& model() {
  static const Model chosen = chooseModel();
  return chosen;
}

State& state() {
  return *mapping().state;
}

Lock::Lock() {
  const int file = mapping().file;
  threadMutex.lock();
  if (lockDepth++ == 0) setLock(file, F_WRLCK, kMutexByte);
}

Lock::~Lock() {
  if (--lockDepth == 0) setLock(mapping().file, F_UNLCK, kMutexByte);
  threadMutex.unlock();
}

Owner self() {
  const std::lock_guard guard(threadMutex);
  if (!ownPlace) {
    const Lock lock;
    ownPlace = join();
  }
  return ownPlace;
}

Process& ownProcess() {
  return state().processes[self() - 1];
}

void reapTheDead() {
  const Lock lock;
  for (Owner owner = 1; owner <= std::size(state().processes); owner++) {
    const bool entered = state().processes[owner - 1].pid != 0;
    if (entered && owner != ownPlace && !lockedByAnother(mapping().file, owner, 1)) release(owner);
  }
}

Call& callNamed(std::string_view name) {
  const Lock lock;
  for (Call& call : state().calls) {
    if (!call.name[0]) copyText(call.name, name);
    if (name == call.name) return call;
  }
  throw std::runtime_error("no room for the call " + std::string(name));
}

Clock clockAtStart(int index, uint64_t startNs) {
  const Lock lock;
  Card& card = state().cards[index];
  if (card.wrapBitsAtStart) card.clock.approachWrap(startNs, card.wrapBitsAtStart, card.wrapAfterNs);
  card.wrapBitsAtStart = 0;
  return card.clock;
}

}  // namespace zescope::sim
