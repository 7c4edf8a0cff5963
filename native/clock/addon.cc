#include <napi.h>

#include "common/raw_clock.h"

namespace {

Napi::Value nowNs(const Napi::CallbackInfo& info) {
  return Napi::BigInt::New(info.Env(), zescope::rawClockNs());
}

Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("nowNs", Napi::Function::New(env, nowNs));
  return exports;
}

}  // namespace

NODE_API_MODULE(clock, init)
