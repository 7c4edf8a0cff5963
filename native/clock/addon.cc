#include <napi.h>

#include "common/raw_clock.h"

namespace {

Napi::Value nowNs(const Napi::CallbackInfo& info) {
  return Napi::BigInt::New(info.Env(), zescope::rawClockNs());
}

Napi::Value wallNs(const Napi::CallbackInfo& info) {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return Napi::BigInt::New(info.Env(), int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec);
}

Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("nowNs", Napi::Function::New(env, nowNs));
  exports.Set("wallNs", Napi::Function::New(env, wallNs));
  return exports;
}

}  // namespace

NODE_API_MODULE(clock, init)
