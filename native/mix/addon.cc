// server/kernels/mix/addon.ts has the types of what goes in, and answers.ts of what comes out.
#include <napi.h>

#include "common/js_values.h"
#include "mix/execute.h"
#include "mix/refusal.h"

namespace zescope::mix {
namespace {

template <typename Read>
auto listAt(const Napi::Object& object, const char* key, Read read) {
  const auto array = object.Get(key).As<Napi::Array>();
  std::vector<decltype(read(object))> list;
  for (uint32_t index = 0; index < array.Length(); index++) list.push_back(read(array.Get(index).As<Napi::Object>()));
  return list;
}

Triple sizesAt(const Napi::Object& object, const char* key) {
  const auto array = object.Get(key).As<Napi::Array>();
  Triple sizes{1, 1, 1};
  for (uint32_t axis = 0; axis < array.Length(); axis++) sizes.at(axis) = sizeOf(array.Get(axis));
  return sizes;
}

Buffer readBuffer(const Napi::Object& buffer) {
  return {bytesOf(buffer.Get("bytes")), buffer.Get("checkRaces").ToBoolean()};
}

Argument readArgument(const Napi::Object& argument) {
  if (argument.Has("buffer")) return BufferIndex{sizeOf(argument.Get("buffer"))};
  if (argument.Has("localBytes")) return LocalBytes{sizeOf(argument.Get("localBytes"))};
  const std::span<uint8_t> value = bytesOf(argument.Get("value"));
  return std::vector<uint8_t>(value.begin(), value.end());
}

Request readRequest(const Napi::Object& request) {
  return {.source = textOf(request.Get("source")),
          .options = textOf(request.Get("options")),
          .mainFile = textOf(request.Get("mainFile")),
          .kernel = textOf(request.Get("kernel")),
          .optimize = request.Get("optimize").ToBoolean(),
          .dimensions = request.Get("global").As<Napi::Array>().Length(),
          .global = sizesAt(request, "global"),
          .local = sizesAt(request, "local"),
          .buffers = listAt(request, "buffers", readBuffer),
          .arguments = listAt(request, "args", readArgument),
          .width = uintOf(request.Get("width")),
          .banks = uintOf(request.Get("banks")),
          .budget = request.Get("budget").As<Napi::Number>().DoubleValue()};
}

template <typename Item>
Napi::Array toArray(Napi::Env env, const std::vector<Item>& items) {
  auto array = Napi::Array::New(env);
  for (const Item& item : items) array[array.Length()] = item;
  return array;
}

Napi::Object toObject(Napi::Env env, const Outcome& outcome) {
  auto lines = Napi::Array::New(env);
  for (const auto& [line, counts] : outcome.lines) {
    auto entry = Napi::Object::New(env);
    entry["line"] = line;
    for (size_t count = 0; count < counts.size(); count++) entry[kCountNames[count]] = counts[count];
    lines[lines.Length()] = entry;
  }
  auto object = Napi::Object::New(env);
  object["lines"] = lines;
  object["reports"] = toArray(env, outcome.reports);
  object["bufferAddresses"] = toArray(env, outcome.bufferAddresses);
  object["groupsExecuted"] = static_cast<double>(outcome.groupsExecuted);
  object["groupsRaceChecked"] = static_cast<double>(outcome.groupsRaceChecked);
  return object;
}

Napi::Object toObject(Napi::Env env, const Refusal& refusal) {
  auto object = Napi::Object::New(env);
  object["refusal"] = refusal.kind;
  object["detail"] = refusal.detail;
  object["line"] = refusal.line;
  return object;
}

class Execution final : public Napi::AsyncProgressWorker<double> {
 public:
  Execution(const Napi::Object& request, const Napi::Function& onProgress)
      : AsyncProgressWorker(request.Env()),
        request_(readRequest(request)),
        buffersOwner_(Napi::Persistent(request)),
        onProgress_(Napi::Persistent(onProgress)),
        deferred_(request.Env()) {}

  Napi::Promise promise() const { return deferred_.Promise(); }

 private:
  void Execute(const ExecutionProgress& progress) override {
    request_.onProgress = [&](double fraction) { progress.Send(&fraction, 1); };
    try {
      result_ = execute(request_);
    } catch (const Refusal& refusal) {
      result_ = refusal;
    }
  }

  void OnProgress(const double* fraction, size_t count) override {
    if (count > 0) onProgress_({Napi::Number::New(Env(), *fraction)});
  }

  void OnOK() override {
    deferred_.Resolve(std::visit([&](const auto& result) { return toObject(Env(), result); }, result_));
  }

  void OnError(const Napi::Error& error) override { deferred_.Reject(error.Value()); }

  Request request_;
  Napi::ObjectReference buffersOwner_;
  Napi::FunctionReference onProgress_;
  Napi::Promise::Deferred deferred_;
  std::variant<Outcome, Refusal> result_;
};

Napi::Value startExecution(const Napi::CallbackInfo& info) {
  // It deletes itself when it has finished.
  auto* execution = new Execution(info[0].As<Napi::Object>(), info[1].As<Napi::Function>());
  execution->Queue();
  return execution->promise();
}

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  exports["execute"] = Napi::Function::New(env, startExecution);
  return exports;
}

}  // namespace

NODE_API_MODULE(mix, initialize)

}  // namespace zescope::mix
