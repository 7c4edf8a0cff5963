// The two loops that every recorded value passes through. server/storage/columns-addon.ts has their types.
#include <napi.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace {

template <typename Value>
std::span<Value> spanOf(Napi::Value array) {
  auto typed = array.As<Napi::TypedArrayOf<Value>>();
  return {typed.Data(), typed.ElementLength()};
}

// `Stride` is a std::integral_constant for the usual widths, which lets the loops be vectorised.
template <typename Stride>
void split(std::span<const int32_t> words, Stride stride, uint8_t* __restrict out, std::span<int32_t> fields) {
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

void splitPlanes(const Napi::CallbackInfo& info) {
  const auto words = spanOf<int32_t>(info[0]), fields = spanOf<int32_t>(info[2]);
  uint8_t* out = spanOf<uint8_t>(info[1]).data();
  const size_t stride = fields.size() / 2;
  if (stride == 1) return split(words, std::integral_constant<size_t, 1>(), out, fields);
  if (stride == 2) return split(words, std::integral_constant<size_t, 2>(), out, fields);
  split(words, stride, out, fields);
}

// Both as in server/storage/chunk.ts.
struct RowTime {
  double endNs, durationNs;
};
struct Summary {
  double count, min, max, sum, weightedSum, durationNs;
};

template <typename Value>
Summary summaryOf(std::span<const Value> values, const RowTime* times) {
  Summary summary{.min = INFINITY, .max = -INFINITY};
  for (size_t row = 0; row < values.size(); row++) {
    const auto value = static_cast<double>(values[row]);
    if (std::is_floating_point_v<Value> && !std::isfinite(value)) continue;
    summary.count++;
    summary.min = std::min(summary.min, value);
    summary.max = std::max(summary.max, value);
    summary.sum += value;
    summary.weightedSum += value * times[row].durationNs;
    summary.durationNs += times[row].durationNs;
  }
  return summary.count > 0 ? summary : Summary{};
}

template <typename Value>
void summarizeAs(const Napi::CallbackInfo& info) {
  const auto values = spanOf<Value>(info[0]);
  const auto* times = reinterpret_cast<const RowTime*>(spanOf<double>(info[1]).data());
  const auto numberAt = [&](size_t argument) -> size_t { return info[argument].As<Napi::Number>().Uint32Value(); };
  const size_t from = numberAt(2), to = numberAt(3), rowsPerNode = numberAt(4);
  auto* out = reinterpret_cast<Summary*>(spanOf<double>(info[5]).data()) + numberAt(6);
  for (size_t row = from; row < to; row += rowsPerNode) {
    *out++ = summaryOf<Value>(values.subspan(row, std::min(rowsPerNode, to - row)), times + row);
  }
}

void summarizeRows(const Napi::CallbackInfo& info) {
  const auto type = info[0].As<Napi::TypedArray>().TypedArrayType();
  if (type == napi_biguint64_array) return summarizeAs<uint64_t>(info);
  if (type == napi_uint32_array) return summarizeAs<uint32_t>(info);
  if (type == napi_float32_array) return summarizeAs<float>(info);
  if (type == napi_float64_array) return summarizeAs<double>(info);
  summarizeAs<uint8_t>(info);
}

Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("splitPlanes", Napi::Function::New(env, splitPlanes));
  exports.Set("summarizeRows", Napi::Function::New(env, summarizeRows));
  return exports;
}

}  // namespace

NODE_API_MODULE(columns, init)
