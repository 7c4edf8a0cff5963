// Scripts and inspects the simulated machine that the environment names:
//   simulator-control COMMAND [KEY=VALUE]...
// It prints one JSON document. server/devices/simulator/testing/simulator.ts is its typed front.

#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>

#include "common/raw_clock.h"
#include "simulator/control/snapshot.h"
#include "simulator/device/machine.h"

namespace zescope::sim {
namespace {

class Arguments {
 public:
  Arguments(char** first, char** last) {
    for (; first != last; first++) {
      const std::string pair = *first;
      const size_t equals = pair.find('=');
      if (equals == std::string::npos) throw std::runtime_error("expected KEY=VALUE, not " + pair);
      values_[pair.substr(0, equals)] = pair.substr(equals + 1);
    }
  }

  std::string text(const std::string& key) {
    auto entry = values_.extract(key);
    return entry ? entry.mapped() : "";
  }

  template <typename Number>
  Number number(const std::string& key, Number otherwise) {
    const std::string value = text(key);
    return value.empty() ? otherwise : static_cast<Number>(std::stod(value));
  }

  uint64_t nsFromMs(const std::string& key) { return static_cast<uint64_t>(number(key, 0.0) * 1e6); }

  void requireAllUsed() const {
    if (!values_.empty()) throw std::runtime_error("unknown key " + values_.begin()->first);
  }

 private:
  std::map<std::string, std::string> values_;
};

// One item, or all `count` where the key is left out.
template <typename Item, typename Action>
void forChosen(Item* items, int count, int chosen, Action action) {
  if (chosen >= count) throw std::runtime_error("this model has no device or tile " + std::to_string(chosen));
  for (int index = 0; index < count; index++) {
    if (chosen < 0 || index == chosen) action(items[index]);
  }
}

template <typename Action>
void forCards(Arguments& arguments, Action action) {
  forChosen(state().cards, model().cards, arguments.number("device", -1), action);
}

template <typename Action>
void forTiles(Arguments& arguments, Action action) {
  const int tile = arguments.number("tile", -1);
  forCards(arguments, [&](Card& card) { forChosen(card.tiles, model().tiles, tile, action); });
}

void set(Arguments& arguments) {
  Conditions& current = state().conditions;
#define SIM_READ(name) current.name = arguments.number(#name, current.name);
  SIM_CONDITIONS(SIM_READ)
#undef SIM_READ
}

void fault(Arguments& arguments) {
  callNamed(arguments.text("call")).fault = {static_cast<FaultAction>(arguments.number("action", 0)),
                                             arguments.number("value", 0U), arguments.number("after", 0),
                                             arguments.number("times", -1), arguments.number("device", -1)};
}

void lose(Arguments& arguments) {
  const bool stay = arguments.number("stay", false);
  forCards(arguments, [&](Card& card) {
    card.resets++;
    card.lost = stay;
  });
}

void wedge(Arguments& arguments) {
  forCards(arguments, [](Card& card) { card.wedged = true; });
}

void repair(Arguments& arguments) {
  forCards(arguments, [](Card& card) { card.lost = card.wedged = false; });
}

void throttle(Arguments& arguments) {
  const uint64_t startNs = rawClockNs() + arguments.nsFromMs("inMs");
  const Episode episode{startNs, startNs + arguments.nsFromMs("durationMs"), arguments.number("reasons", 1U),
                        arguments.number("mhz", model().maxMhz / 2)};
  forTiles(arguments, [&](Tile& tile) { tile.episodes.add() = episode; });
  std::printf(R"("startNs":"%lun","endNs":"%lun")", episode.startNs, episode.endNs);
}

void temperature(Arguments& arguments) {
  const double celsius = arguments.number("celsius", 0.0);
  forTiles(arguments, [&](Tile& tile) { tile.heldCelsius = celsius; });
}

void ras(Arguments& arguments) {
  constexpr unsigned kCacheErrors = 5;
  const bool uncorrectable = arguments.number("uncorrectable", false);
  const unsigned category = arguments.number("category", kCacheErrors) % kRasCategories;
  const unsigned count = arguments.number("count", 1U);
  forTiles(arguments, [&](Tile& tile) { tile.rasErrors[uncorrectable][category] += count; });
}

void overflow(Arguments& arguments) {
  const unsigned reports = arguments.number("reports", 1U);
  const bool silent = arguments.number("silent", false);
  forTiles(arguments, [&](Tile& tile) { tile.script = {reports, silent, tile.script.spike}; });
}

void spike(Arguments& arguments) {
  forTiles(arguments, [](Tile& tile) { tile.script.spike = true; });
}

void wrap(Arguments& arguments) {
  const int bits = arguments.number("bits", 32);
  const uint64_t inNs = arguments.nsFromMs("inMs");
  forCards(arguments, [&](Card& card) { card.clock.approachWrap(rawClockNs(), bits, inNs); });
}

void wrapAtStart(Arguments& arguments) {
  const int bits = arguments.number("bits", 32);
  const uint64_t afterNs = arguments.nsFromMs("afterMs");
  forCards(arguments, [&](Card& card) {
    card.wrapBitsAtStart = bits;
    card.wrapAfterNs = afterNs;
  });
}

void drift(Arguments& arguments) {
  const double rate = static_cast<double>(model().ticksPerSecond) * 1e-9 * (1 + arguments.number("ppm", 0.0) * 1e-6);
  const uint64_t nowNs = rawClockNs();
  forCards(arguments, [&](Card& card) { card.clock = {nowNs, card.clock.ticksAt(nowNs), rate}; });
}

void read(Arguments&) {
  reapTheDead();
  printSnapshot();
}

void run(const std::string& name, Arguments arguments) {
  static const std::map<std::string, void (*)(Arguments&)> commands = {{"set", set},
                                                                       {"fault", fault},
                                                                       {"lose", lose},
                                                                       {"wedge", wedge},
                                                                       {"repair", repair},
                                                                       {"throttle", throttle},
                                                                       {"temperature", temperature},
                                                                       {"ras", ras},
                                                                       {"overflow", overflow},
                                                                       {"spike", spike},
                                                                       {"wrap", wrap},
                                                                       {"wrap-at-start", wrapAtStart},
                                                                       {"drift", drift},
                                                                       {"read", read}};
  const auto command = commands.find(name);
  if (command == commands.end()) throw std::runtime_error("unknown command \"" + name + "\"");
  const Lock lock;
  std::printf("{");
  command->second(arguments);
  std::printf("}\n");
  arguments.requireAllUsed();
}

}  // namespace
}  // namespace zescope::sim

int main(int count, char** words) {
  try {
    if (count < 2) throw std::runtime_error("usage: simulator-control COMMAND [KEY=VALUE]...");
    zescope::sim::run(words[1], {words + 2, words + count});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "simulator-control: %s\n", error.what());
    return 2;
  }
}
