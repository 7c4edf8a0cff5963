// A file that is only in memory. /dev/shm would do without an addon, but containers keep it small, and others fill it.
#include <napi.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <string>

namespace {

Napi::Value create(const Napi::CallbackInfo& info) {
  const int file = memfd_create("zescope", MFD_CLOEXEC);
  if (file < 0) throw Napi::Error::New(info.Env(), std::string("memfd_create failed: ") + std::strerror(errno));
  return Napi::Number::New(info.Env(), file);
}

Napi::Object init(Napi::Env env, Napi::Object exports) {
  exports.Set("create", Napi::Function::New(env, create));
  return exports;
}

}  // namespace

NODE_API_MODULE(memory_file, init)
