// The loops that every stored value passes through. server/storage/columns-addon.ts has their types.
#include <napi.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <string>
#include <vector>

// A second copy of a function, which is used where the CPU can run it. Clang cannot make one of a template.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WITH_AVX2 [[gnu::target_clones("avx2", "default")]]
#else
#define WITH_AVX2
#endif

namespace {

template <typename Value>
std::span<Value> spanOf(Napi::Value array) {
  auto typed = array.As<Napi::TypedArrayOf<Value>>();
  return {typed.Data(), typed.ElementLength()};
}

template <typename Stride>
WITH_AVX2 void split(std::span<const int32_t> words, Stride stride, uint8_t* __restrict out,
                     std::span<int32_t> fields) {
  const size_t records = words.size() / stride;
  for (size_t position = 0; position < stride; position++) {
    const int32_t* field = &words[position];
    int32_t least = INT32_MAX, most = INT32_MIN;
    for (size_t record = 0; record < records; record++) {
      least = std::min(least, field[record * stride]);
      most = std::max(most, field[record * stride]);
    }
    const auto offsetOf = [least](int32_t word) { return static_cast<uint32_t>(word) - static_cast<uint32_t>(least); };
    const auto planes = static_cast<int32_t>(std::bit_width(offsetOf(most)) + 7) / 8;
    for (int32_t plane = 0; plane < planes; plane++, out += records) {
      for (size_t record = 0; record < records; record++) out[record] = offsetOf(field[record * stride]) >> 8 * plane;
    }
    fields[2 * position] = least;
    fields[2 * position + 1] = planes;
  }
}

template <typename Stride>
WITH_AVX2 void join(const uint8_t* __restrict in, Stride stride, std::span<const int32_t> fields,
                    std::span<int32_t> words) {
  const size_t records = words.size() / stride;
  for (size_t position = 0; position < stride; position++) {
    auto* field = reinterpret_cast<uint32_t*>(&words[position]);
    const uint32_t least = fields[2 * position], planes = fields[2 * position + 1];
    const auto joinField = [&]<size_t... Plane>(std::index_sequence<Plane...>) {
      for (size_t record = 0; record < records; record++) {
        field[record * stride] = (least + ... + (uint32_t{in[Plane * records + record]} << 8 * Plane));
      }
    };
    if (planes == 0) joinField(std::make_index_sequence<0>());
    if (planes == 1) joinField(std::make_index_sequence<1>());
    if (planes == 2) joinField(std::make_index_sequence<2>());
    if (planes == 3) joinField(std::make_index_sequence<3>());
    if (planes == 4) joinField(std::make_index_sequence<4>());
    in += planes * records;
  }
}

template <size_t size>
using Width = std::integral_constant<size_t, size>;

// The loops are vectorised only for a constant stride. So each field of a wider record passes through a column.
void splitPlanes(const Napi::CallbackInfo& info) {
  const auto words = spanOf<int32_t>(info[0]), fields = spanOf<int32_t>(info[2]);
  uint8_t* out = spanOf<uint8_t>(info[1]).data();
  const size_t stride = fields.size() / 2;
  if (stride == 1) return split(words, Width<1>(), out, fields);
  if (stride == 2) return split(words, Width<2>(), out, fields);
  std::vector<int32_t> column(words.size() / stride);
  for (size_t position = 0; position < stride; position++) {
    for (size_t record = 0; record < column.size(); record++) column[record] = words[record * stride + position];
    split(column, Width<1>(), out, fields.subspan(2 * position));
    out += fields[2 * position + 1] * column.size();
  }
}

void joinPlanes(const Napi::CallbackInfo& info) {
  const auto fields = spanOf<int32_t>(info[1]), words = spanOf<int32_t>(info[2]);
  const uint8_t* in = spanOf<uint8_t>(info[0]).data();
  const size_t stride = fields.size() / 2;
  if (stride == 1) return join(in, Width<1>(), fields, words);
  if (stride == 2) return join(in, Width<2>(), fields, words);
  std::vector<int32_t> column(words.size() / stride);
  for (size_t position = 0; position < stride; position++) {
    join(in, Width<1>(), fields.subspan(2 * position), column);
    for (size_t record = 0; record < column.size(); record++) words[record * stride + position] = column[record];
    in += fields[2 * position + 1] * column.size();
  }
}

// All as in server/storage/chunk.ts.
struct RowTime {
  double endNs, durationNs;
};
struct NodeTime {
  double firstNs, lastNs, rows;
};
struct Summary {
  double count, min, max, sum, weightedSum, durationNs;
};

template <typename Value>
Summary summaryOf(std::span<const Value> values, const RowTime* times) {
  size_t count = 0;
  double min = INFINITY, max = -INFINITY, sum = 0, weightedSum = 0, durationNs = 0;
  for (size_t row = 0; row < values.size(); row++) {
    const auto value = static_cast<double>(values[row]);
    if (std::is_floating_point_v<Value> && !std::isfinite(value)) continue;
    count++;
    min = value < min ? value : min;
    max = value > max ? value : max;
    sum += value;
    weightedSum += value * times[row].durationNs;
    durationNs += times[row].durationNs;
  }
  return count > 0 ? Summary{static_cast<double>(count), min, max, sum, weightedSum, durationNs} : Summary{};
}

// Calls `use` with a value of the type that a digit stands for in shared/model/packed-rows.ts.
template <typename Use>
void withType(char digit, Use use) {
  if (digit == '0') return use(uint32_t{});
  if (digit == '1') return use(uint64_t{});
  if (digit == '2') return use(float{});
  if (digit == '3') return use(double{});
  use(uint8_t{});
}

Summary summaryOf(std::span<const Summary> nodes) {
  Summary all{};
  for (const auto& node : nodes) {
    if (node.count == 0) continue;
    if (all.count == 0 || node.min < all.min) all.min = node.min;
    if (all.count == 0 || node.max > all.max) all.max = node.max;
    all.count += node.count;
    all.sum += node.sum;
    all.weightedSum += node.weightedSum;
    all.durationNs += node.durationNs;
  }
  return all;
}

// A chunk is laid out as in server/storage/memory-chunk.ts, so the size of its buffer tells how much room it has.
struct NodeColumns {
  NodeColumns(Napi::ArrayBuffer chunk, size_t columns)
      : room(chunk.ByteLength() / (sizeof(NodeTime) + columns * sizeof(Summary))),
        first(reinterpret_cast<Summary*>(static_cast<NodeTime*>(chunk.Data()) + room)) {}

  Summary* operator[](size_t column) const { return first + column * room; }

  size_t room;
  Summary* first;
};

void summarize(const Napi::CallbackInfo& info) {
  const auto numberAt = [&](size_t argument) -> size_t { return info[argument].As<Napi::Number>().Uint32Value(); };
  auto chunk = info[0].As<Napi::ArrayBuffer>();
  const std::string types = info[2].As<Napi::String>();
  const size_t level = numberAt(1), from = numberAt(3), to = numberAt(4), fanIn = numberAt(5), firstNode = numberAt(7);
  const NodeColumns into(info[6].As<Napi::ArrayBuffer>(), types.size());
  const auto fill = [&](size_t column, auto summaryAt) {
    auto* out = into[column] + firstNode;
    for (size_t item = from; item < to; item += fanIn) *out++ = summaryAt(item, std::min(fanIn, to - item));
  };

  if (level > 0) {
    const NodeColumns nodes(chunk, types.size());
    for (size_t column = 0; column < types.size(); column++) {
      fill(column, [&](size_t node, size_t count) { return summaryOf({nodes[column] + node, count}); });
    }
    return;
  }
  size_t rowBytes = sizeof(RowTime);
  for (const char type : types) withType(type, [&](auto value) { rowBytes += sizeof value; });
  const size_t room = chunk.ByteLength() / rowBytes;
  const auto* times = static_cast<const RowTime*>(chunk.Data());
  const void* next = times + room;
  for (size_t column = 0; column < types.size(); column++) {
    withType(types[column], [&]<typename Value>(Value) {
      const auto* values = static_cast<const Value*>(next);
      fill(column, [&](size_t row, size_t count) { return summaryOf<Value>({values + row, count}, times + row); });
      next = values + room;
    });
  }
}

Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("splitPlanes", Napi::Function::New(env, splitPlanes));
  exports.Set("joinPlanes", Napi::Function::New(env, joinPlanes));
  exports.Set("summarize", Napi::Function::New(env, summarize));
  return exports;
}

}  // namespace

NODE_API_MODULE(columns, init)
