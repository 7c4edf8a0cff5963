// server/recordings/formats/text/json-objects.ts has its types.
#include <napi.h>

#include <algorithm>
#include <memory>

#include "common/js_values.h"
#include "json/scanner.h"

namespace zescope::json {
namespace {

Napi::Object scan(Scanner& scanner, const Napi::CallbackInfo& info) {
  const auto env = info.Env();
  const auto bytes = bytesOf(info[0]);
  const Found found = scanner.scan({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  auto tape = Napi::Float64Array::New(env, found.tape.size());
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
  const auto scanner = std::make_shared<Scanner>(info[0].ToBoolean(), info[1].ToBoolean());
  return Napi::Function::New(info.Env(), [scanner](const Napi::CallbackInfo& call) { return scan(*scanner, call); });
}

}  // namespace
}  // namespace zescope::json

static Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("openScanner", Napi::Function::New(env, zescope::json::openScanner));
  return exports;
}

NODE_API_MODULE(json, init)
