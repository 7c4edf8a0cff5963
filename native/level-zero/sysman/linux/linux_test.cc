#include <doctest/doctest.h>
#include <unistd.h>

#include <fstream>

#include "level-zero/sysman/linux/clients.h"
#include "level-zero/sysman/linux/sysfs.h"

using namespace zescope::kernel;
using zescope::polling::EngineClass;
namespace fs = std::filesystem;

namespace {

constexpr const char* kAddress = "0000:03:00.0";
constexpr uint64_t kSecond = 1'000'000'000;

// A machine with one card, whose GPU sits behind the card's own switch.
struct Machine {
  const Path root = fs::temp_directory_path() / ("zescope-linux-test-" + std::to_string(getpid()));
  const Path port = root / "sys/devices/pci0000:00/0000:00:01.0/0000:01:00.0";
  const Path folder = port / "0000:02:01.0" / kAddress;

  explicit Machine(const char* driver) {
    put(folder, {{"vendor", "0x8086"}, {"device", "0xe20b"}, {"revision", "0x05"}});
    link(folder, root / "sys/bus/pci/devices" / kAddress);
    link(Path("../drivers") / driver, folder / "driver");
  }
  ~Machine() { fs::remove_all(root); }

  Gpu gpu() const { return Gpu::at(kAddress, root).value(); }

  static void put(const Path& folder, std::map<std::string, std::string> files) {
    fs::create_directories(folder);
    for (const auto& [name, text] : files) std::ofstream(folder / name) << text << '\n';
  }

  static void link(const Path& target, const Path& name) {
    fs::create_directories(name.parent_path());
    fs::create_symlink(target, name);
  }

  void client(int pid, const std::string& descriptor, const std::string& fdinfo) const {
    const auto process = root / "proc" / std::to_string(pid);
    if (!fs::is_symlink(process / "fd" / descriptor)) link("/dev/dri/renderD128", process / "fd" / descriptor);
    put(process / "fdinfo", {{descriptor, fdinfo}});
  }
};

std::string xeClient(int id, uint64_t cycles, uint64_t total, const std::string& address = kAddress) {
  using std::to_string;
  return "pos:\t0\ndrm-driver:\txe\ndrm-client-id:\t" + to_string(id) + "\ndrm-pdev:\t" + address +
         "\ndrm-cycles-ccs:\t" + to_string(cycles) + "\ndrm-total-cycles-ccs:\t" + to_string(total) +
         "\ndrm-engine-capacity-ccs:\t4";
}

std::string firstValue(const zescope::polling::Reader& reader) {
  return reader.read()[0].encoded();
}

}  // namespace

TEST_CASE("only a device that xe or i915 runs is a GPU, and it is gone once unbound") {
  CHECK(Gpu::all(Machine("vfio-pci").root).empty());
  const Machine machine("xe");
  const auto gpu = machine.gpu();
  CHECK(Gpu::all(machine.root).size() == 1);
  CHECK(gpu.uuid() == std::array<uint8_t, 16>{0x86, 0x80, 0x0b, 0xe2, 5, 0, 0, 0, 3});
  CHECK(gpu.health() == Health::working);
  fs::remove(machine.folder / "driver");
  CHECK(gpu.health() == Health::gone);
}

TEST_CASE("thermometers are named by their labels, and i915's by having none") {
  {
    const Machine xe("xe");
    xe.put(xe.folder / "hwmon/hwmon2", {{"name", "xe"},
                                        {"temp2_input", "61000"},
                                        {"temp2_label", "pkg"},
                                        {"temp3_input", "66500"},
                                        {"temp3_label", "vram"},
                                        {"temp10_input", "60000"},
                                        {"temp10_label", "vram_ch_4"}});
    const auto sensors = hwmonThermometers(xe.gpu());
    REQUIRE(sensors.size() == 2);
    CHECK(sensors[0].name + firstValue(sensors[0].readers[0]) == "GPU61");
    CHECK(sensors[1].name + firstValue(sensors[1].readers[0]) == "Memory66.5");
    fs::remove(xe.folder / "hwmon/hwmon2/temp2_input");
    CHECK_THROWS_WITH(sensors[0].readers[0].read(), doctest::Contains("temp2_input: No such file"));
  }
  const Machine i915("i915");
  i915.put(i915.folder / "hwmon/hwmon4", {{"name", "i915"}, {"temp1_input", "48000"}, {"fan1_input", "900"}});
  CHECK(hwmonThermometers(i915.gpu()).at(0).name == "GPU");
  CHECK(firstValue(hwmonFans(i915.gpu()).at(0).readers[0]) == "900");
}

TEST_CASE("each clock has its own throttle reasons") {
  {
    const Machine xe("xe");
    xe.put(xe.folder / "tile1/gt2/freq0/throttle",
           {{"status", "1"}, {"reason_pl1", "1"}, {"reason_pl2", "0"}, {"reason_vr_tdc", "1"}});
    xe.put(xe.folder / "tile1/gt3/freq0/throttle", {{"status", "0"}, {"reason_pl1", "0"}});
    CHECK(firstValue(*throttleReader(xe.gpu(), 1, false)) == std::to_string(1 + (1 << 15)));
    CHECK(firstValue(*throttleReader(xe.gpu(), 1, true)) == "0");
    CHECK(!throttleReader(xe.gpu(), 0, false));
  }
  const Machine i915("i915");
  i915.put(i915.folder / "drm/card1/gt/gt0", {{"throttle_reason_status", "1"}, {"throttle_reason_prochot", "1"}});
  CHECK(firstValue(*throttleReader(i915.gpu(), 0, false)) == std::to_string(1 << 12));
  CHECK(!throttleReader(i915.gpu(), 0, true));
}

TEST_CASE("the link is the card's, and never the one within it") {
  const Machine machine("xe");
  machine.put(machine.folder, {{"max_link_speed", "Unknown"}, {"max_link_width", "255"}});
  CHECK(!fastestLink(machine.gpu()));
  machine.put(machine.folder, {{"max_link_speed", "2.5 GT/s PCIe"}, {"max_link_width", "1"}});
  CHECK(!fastestLink(machine.gpu()));
  machine.put(machine.port, {{"max_link_speed", "16.0 GT/s PCIe"},
                             {"max_link_width", "8"},
                             {"current_link_speed", "8.0 GT/s PCIe"},
                             {"current_link_width", "4"}});
  CHECK(fastestLink(machine.gpu())->bytesPerSecond == doctest::Approx(15.754e9).epsilon(1e-4));
  CHECK(presentLink(machine.gpu())->generation == 3);
  CHECK(presentLink(machine.gpu())->width == 4);
}

TEST_CASE("a client counts once, on its own GPU, and a count that falls is waited for") {
  const Machine machine("xe");
  ClientUse use(machine.gpu());
  const auto compute = [&](uint64_t second, uint64_t shared, uint64_t other) {
    machine.client(10, "3", xeClient(1, shared, 1000 * second));
    machine.client(10, "4", xeClient(1, shared, 1000 * second));
    machine.client(11, "3", xeClient(1, shared, 1000 * second));
    machine.client(12, "3", xeClient(2, other, 1000 * second));
    machine.client(13, "3", xeClient(3, 1000 * second, 1000 * second, "0000:09:00.0"));
    auto busy = use.next((10 + second) * kSecond);
    return busy ? (*busy)[EngineClass::compute] : -1;
  };
  CHECK(compute(1, 5000, 0) == -1);
  CHECK(compute(2, 5500, 1000) == 1.5);
  CHECK(compute(3, 100, 1000) == 0);
  CHECK(compute(4, 5750, 1000) == 0.25);

  // Its past is not this second's.
  machine.client(14, "3", xeClient(4, 900'000, 5000));
  CHECK(compute(5, 5750, 1000) == 0);
  machine.client(14, "3", xeClient(4, 901'000, 6000));
  CHECK(compute(6, 5750, 1000) == 1);
}

TEST_CASE("i915 counts nanoseconds") {
  const auto client = parseClient(
      "drm-driver:\ti915\ndrm-pdev:\t0000:00:02.0\ndrm-client-id:\t7\ndrm-engine-render:\t9288864723 ns\n"
      "drm-engine-video:\t0 ns\ndrm-engine-capacity-video:\t2\ndrm-engine-video-enhance:\t5 ns",
      "0000:00:02.0", 77);
  REQUIRE(client->counters.size() == 3);
  CHECK(client->counters.at(EngineClass::render).busy == 9288864723);
  CHECK(client->counters.at(EngineClass::render).clock == 77);
  CHECK(client->counters.at(EngineClass::codec).engines == 2);
  CHECK(client->counters.at(EngineClass::enhancement).busy == 5);
}
