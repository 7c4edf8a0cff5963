// The loops over a kernel's buffers. server/kernels/arguments/addon.ts has their types.
#include <napi.h>

#include <array>
#include <cstring>

#include "buffers/scalars.h"
#include "common/js_values.h"

namespace zescope::buffers {
namespace {

using Info = const Napi::CallbackInfo&;

double numberOf(const Napi::Value& value) {
  return value.As<Napi::Number>().DoubleValue();
}

// One scalar of each element in some bytes. In a packed struct it need not be aligned.
template <typename Scalar>
class Lane {
 public:
  Lane(std::span<uint8_t> bytes, const Napi::Object& place) : stride_(sizeOf(place["stride"])) {
    const size_t offset = sizeOf(place["offset"]);
    if (offset + sizeof(Scalar) > stride_) throw std::out_of_range("The scalar is outside its element");
    first_ = bytes.data() + offset;
    count_ = static_cast<int64_t>(bytes.size() / stride_);
  }

  int64_t count() const { return count_; }

  // Calls `work` with this lane. Where the scalars lie side by side the compiler learns so, and can use vectors.
  template <typename Work>
  [[gnu::always_inline]] void withKnownStride(Work work) const {
    if (stride_ != sizeof(Scalar)) return work(*this);
    Lane dense = *this;
    dense.stride_ = sizeof(Scalar);
    work(dense);
  }

  Scalar get(int64_t at) const {
    Scalar value;
    std::memcpy(&value, first_ + at * stride_, sizeof value);
    return value;
  }

  void set(int64_t at, double number) const {
    const auto value = fromDouble<Scalar>(number);
    std::memcpy(first_ + at * stride_, &value, sizeof value);
  }

 private:
  size_t stride_;
  uint8_t* first_;
  int64_t count_;
};

// Every function's first arguments are some bytes, and the place of a scalar in their elements.
template <typename Work>
auto withLane(Info info, Work work) {
  const auto place = info[1].As<Napi::Object>();
  return withScalar(textOf(place["dtype"]),
                    [&]<typename Scalar>(Scalar) { return work(Lane<Scalar>(bytesOf(info[0]), place)); });
}

void iota(Info info) {
  const double first = numberOf(info[2]), advance = numberOf(info[3]), step = numberOf(info[4]);
  withLane(info, [=](const auto whole) {
    whole.withKnownStride([=](const auto lane) __attribute__((always_inline)) {
      // Only 32-bit integers become doubles in vectors on every x86.
      for (int64_t done = 0; done < lane.count(); done += INT32_MAX) {
        const auto count = static_cast<int32_t>(std::min<int64_t>(lane.count() - done, INT32_MAX));
        const double start = first + static_cast<double>(done) * advance;
        for (int32_t at = 0; at < count; at++) lane.set(done + at, (start + at * advance) * step);
      }
    });
  });
}

void random(Info info) {
  const auto words = bytesOf(info[2]);
  const double low = numberOf(info[3]), width = numberOf(info[4]) - low;
  withLane(info, [=]<typename Scalar>(const Lane<Scalar> lane) {
    if (words.size() < 4 * static_cast<size_t>(lane.count())) throw std::out_of_range("There are too few words");
    // Only as many bits as the type holds, so that rounding a fraction to it does not give 1.
    constexpr int kDropped = std::is_same_v<Scalar, Half> ? 21 : std::is_same_v<Scalar, float> ? 8 : 0;
    for (int64_t at = 0; at < lane.count(); at++) {
      uint32_t word = 0;
      std::memcpy(&word, words.data() + 4 * at, sizeof word);
      const double above = (word >> kDropped << kDropped) * 0x1p-32 * width;
      lane.set(at, low + (std::is_integral_v<Scalar> ? std::floor(above) : above));
    }
  });
}

struct Totals {
  double sum, min, max, nans;

  void add(double more, double low, double high) {
    sum += more;
    min = low < min ? low : min;
    max = high > max ? high : max;
  }
};

// Several running totals, since each addition to one must wait for the last.
constexpr int kWays = 8;

// Inlined among calls of JavaScript, it would keep the totals on the stack.
template <typename Scalar>
[[gnu::noinline]] Totals added(const Lane<Scalar> whole, Totals totals) {
  whole.withKnownStride([&](const auto lane) __attribute__((always_inline)) {
    using Pair = double __attribute__((vector_size(2 * sizeof(double))));
    std::array<Pair, kWays / 2> sums{}, mins, maxes;
    mins.fill(Pair{totals.min, totals.min});
    maxes.fill(Pair{totals.max, totals.max});
    int64_t at = 0;
    for (; at + kWays <= lane.count(); at += kWays) {
      for (int way = 0; way < kWays / 2; way++) {
        const Pair values{toDouble(lane.get(at + 2 * way)), toDouble(lane.get(at + 2 * way + 1))};
        sums[way] += values;
        mins[way] = values < mins[way] ? values : mins[way];
        maxes[way] = values > maxes[way] ? values : maxes[way];
      }
    }
    for (int way = 0; way < kWays; way++)
      totals.add(sums[way / 2][way % 2], mins[way / 2][way % 2], maxes[way / 2][way % 2]);
    for (; at < lane.count(); at++) totals.add(toDouble(lane.get(at)), toDouble(lane.get(at)), toDouble(lane.get(at)));
  });
  if (std::isnan(totals.sum))
    for (int64_t at = 0; at < whole.count(); at++) totals.nans += std::isnan(toDouble(whole.get(at)));
  return totals;
}

void total(Info info) {
  auto totals = info[2].As<Napi::Object>();
  const Totals before{numberOf(totals["sum"]), numberOf(totals["min"]), numberOf(totals["max"]),
                      numberOf(totals["nans"])};
  const Totals after = withLane(info, [&](const auto lane) { return added(lane, before); });
  totals["sum"] = after.sum;
  totals["min"] = after.min;
  totals["max"] = after.max;
  totals["nans"] = after.nans;
}

Napi::Value compare(Info info) {
  const double tolerance = numberOf(info[3]), typical = numberOf(info[4]);
  int64_t near = 0, far = 0, firstFar = 0;
  withLane(info, [&]<typename Scalar>(const Lane<Scalar> actual) {
    const Lane<Scalar> reference(bytesOf(info[2]), info[1].As<Napi::Object>());
    if (reference.count() != actual.count()) throw std::out_of_range("The sizes differ");
    for (int64_t at = 0; at < actual.count(); at++) {
      if constexpr (std::is_integral_v<Scalar>) {
        if (actual.get(at) != reference.get(at) && far++ == 0) firstFar = at;
      } else {
        const double value = toDouble(actual.get(at)), wanted = toDouble(reference.get(at));
        if (value == wanted || (std::isnan(value) && std::isnan(wanted))) continue;
        if (std::abs(value - wanted) / std::max(typical, std::abs(wanted)) <= tolerance)
          near++;
        else if (far++ == 0)
          firstFar = at;
      }
    }
  });
  auto counts = Napi::Object::New(info.Env());
  counts["near"] = static_cast<double>(near);
  counts["far"] = static_cast<double>(far);
  counts["firstFar"] = static_cast<double>(firstFar);
  return counts;
}

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  exports["iota"] = Napi::Function::New(env, iota);
  exports["random"] = Napi::Function::New(env, random);
  exports["total"] = Napi::Function::New(env, total);
  exports["compare"] = Napi::Function::New(env, compare);
  return exports;
}

}  // namespace

NODE_API_MODULE(buffers, initialize)

}  // namespace zescope::buffers
