#include "mix/program.h"

#include <map>
#include <stdexcept>
#include <utility>

namespace zescope::mix {
namespace {

const std::map<std::string_view, Code> kCodes = {
    {"arithmetic", Code::kArithmetic}, {"load", Code::kLoad},   {"store", Code::kStore},
    {"atomic", Code::kAtomic},         {"copy", Code::kCopy},   {"fill", Code::kFill},
    {"group_copy", Code::kGroupCopy},  {"fence", Code::kFence}, {"shuffle", Code::kShuffle},
    {"ballot", Code::kBallot},         {"fold", Code::kFold},   {"publish", Code::kPublish},
    {"group_fold", Code::kGroupFold},  {"item", Code::kItem},   {"group", Code::kGroup},
    {"clock", Code::kClock},
};

const std::map<std::string_view, Ending> kEndings = {
    {"branch", Ending::kBranch},
    {"barrier", Ending::kBarrier},
    {"await_copies", Ending::kAwaitCopies},
    {"unreachable", Ending::kUnreachable},
};

class Decoder {
 public:
  Decoder(std::span<const uint32_t> code, const std::vector<std::string>& names) : rest_(code), names_(names) {}

  std::vector<Block> blocks() { return repeated(&Decoder::block); }

 private:
  std::span<const uint32_t> take(size_t count) {
    if (count > rest_.size()) throw std::out_of_range("The program is cut short.");
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }
  uint32_t number() { return take(1)[0]; }
  const std::string& name() { return names_.at(number()); }

  template <typename Item>
  std::vector<Item> repeated(Item (Decoder::*read)()) {
    std::vector<Item> items(number());
    for (Item& item : items) item = (this->*read)();
    return items;
  }

  Operation operation() {
    Operation operation{.code = kCodes.at(name()), .bits = static_cast<uint8_t>(number()), .detail = number()};
    const std::string& arithmetic = name();
    operation.arithmetic = findArithmetic(arithmetic, operation.bits);
    if (!operation.arithmetic) throw std::invalid_argument("There is no operation " + arithmetic);
    operation.outputs = take(number());
    operation.inputs = take(number());
    return operation;
  }

  Edge edge() { return {number(), number(), take(number())}; }

  Block block() {
    return {repeated(&Decoder::operation), kEndings.at(name()), number(), number(), repeated(&Decoder::edge)};
  }

  std::span<const uint32_t> rest_;
  const std::vector<std::string>& names_;
};

}  // namespace

std::vector<Block> decode(std::span<const uint32_t> code, const std::vector<std::string>& names) {
  return Decoder(code, names).blocks();
}

}  // namespace zescope::mix
