// server/recordings/formats/text/json-scan.ts has its types.
#include <napi.h>

#include <algorithm>
#include <memory>

#include "common/js_values.h"
#include "json/scanner.h"

namespace zescope::json {
namespace {

struct Scanning {
  Scanner scanner;
  // The memory of every piece's tape.
  Napi::Reference<Napi::ArrayBuffer> tape;
};

Napi::Object scan(Scanning& scanning, const Napi::CallbackInfo& info) {
  auto& [scanner, memory] = scanning;
  const auto env = info.Env();
  const auto bytes = bytesOf(info[0]);
  const Found& found = scanner.scan({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  const size_t tapeBytes = found.tape.size() * sizeof(double);
  if (memory.IsEmpty() || memory.Value().ByteLength() < tapeBytes)
    memory.Reset(Napi::ArrayBuffer::New(env, 2 * tapeBytes), 1);
  auto tape = Napi::Float64Array::New(env, found.tape.size(), memory.Value(), 0);
  std::ranges::copy(found.tape, tape.Data());
  auto texts = Napi::Array::New(env, found.texts.size());
  for (uint32_t at = 0; at < found.texts.size(); at++) texts.Set(at, found.texts[at]);

  auto result = Napi::Object::New(env);
  result.Set("tape", tape);
  result.Set("texts", texts);
  result.Set("closed", scanner.closed());
  result.Set("unfinishedBytes", scanner.unfinishedBytes());
  return result;
}

Napi::Function openScanner(const Napi::CallbackInfo& info) {
  const auto scanning = std::make_shared<Scanning>(Scanning{{info[0].ToBoolean(), info[1].ToBoolean()}});
  return Napi::Function::New(info.Env(), [scanning](const Napi::CallbackInfo& call) { return scan(*scanning, call); });
}

}  // namespace
}  // namespace zescope::json

static Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("openScanner", Napi::Function::New(env, zescope::json::openScanner));
  return exports;
}

NODE_API_MODULE(json, init)
