// server/kernels/mix/addon.ts has the types of what goes in and comes out.
#include <napi.h>
#include <sys/mman.h>
#include <unistd.h>

#include <future>

#include "common/js_values.h"
#include "mix/execute.h"

namespace zescope::mix {
namespace {

constexpr double kProgressStep = 0.02;
constexpr std::array<std::string_view, 4> kSpaces = {"global", "local", "private", "literal"};

template <typename Read>
auto listOf(const Napi::Value& value, Read read) {
  const auto array = value.As<Napi::Array>();
  std::vector<decltype(read(value))> list;
  for (uint32_t index = 0; index < array.Length(); index++) list.push_back(read(array.Get(index)));
  return list;
}

template <typename Element>
std::span<const Element> elementsOf(const Napi::Value& value) {
  const auto array = value.As<Napi::TypedArrayOf<Element>>();
  return {array.Data(), array.ElementLength()};
}

// With huge pages, filling 4 KiB here and there would take the memory of the whole buffer.
void avoidHugePages(std::span<uint8_t> bytes) {
  const size_t before = reinterpret_cast<uintptr_t>(bytes.data()) % static_cast<size_t>(getpagesize());
  madvise(bytes.data() - before, bytes.size() + before, MADV_NOHUGEPAGE);
}

Object readObject(const Napi::Value& value) {
  const auto object = value.As<Napi::Object>();
  const Napi::Value lazy = object.Get("lazy");
  if (lazy.IsObject()) avoidHugePages(bytesOf(object.Get("bytes")));
  return {.space = static_cast<Space>(std::ranges::find(kSpaces, textOf(object.Get("space"))) - kSpaces.begin()),
          .bytes = bytesOf(object.Get("bytes")).data(),
          .size = sizeOf(object.Get("size")),
          .itemStride = sizeOf(object.Get("itemStride")),
          .writable = object.Get("writable").ToBoolean(),
          .filled = lazy.IsObject() ? bytesOf(lazy.As<Napi::Object>().Get("filled")).data() : nullptr};
}

Site readSite(const Napi::Value& value) {
  const auto site = value.As<Napi::Object>();
  return {uintOf(site.Get("alignment")), uintOf(site.Get("run")), site.Get("listsPrivate").ToBoolean()};
}

Request readRequest(const Napi::Object& request) {
  const auto groups = listOf(request.Get("groups"), sizeOf);
  return {.blocks = decode(elementsOf<uint32_t>(request.Get("code")), listOf(request.Get("names"), textOf)),
          .registers = uintOf(request.Get("registers")),
          .constants = elementsOf<Word>(request.Get("constants")),
          .objects = listOf(request.Get("objects"), readObject),
          .sites = listOf(request.Get("sites"), readSite),
          .groups = {groups.at(0), groups.at(1), groups.at(2)},
          .groupItems = uintOf(request.Get("groupItems")),
          .width = uintOf(request.Get("width")),
          .banks = uintOf(request.Get("banks")),
          .budget = request.Get("budget").As<Napi::Number>().DoubleValue()};
}

void append(Napi::Array& array, const auto& value) {
  array[array.Length()] = value;
}

template <typename Numbers = std::initializer_list<uint32_t>>
Napi::Array toArray(Napi::Env env, const Numbers& numbers) {
  auto array = Napi::Array::New(env);
  for (const auto number : numbers) append(array, static_cast<double>(number));
  return array;
}

// Scales the strata's counts up to the whole launch.
Napi::Float64Array weighted(Napi::Env env, const auto& strata, const std::vector<double>& weights) {
  auto totals = Napi::Float64Array::New(env, strata[0].size());
  for (size_t stratum = 0; stratum < strata.size(); stratum++) {
    for (size_t at = 0; at < strata[0].size(); at++)
      totals[at] += static_cast<double>(strata[stratum][at]) * weights[stratum];
  }
  return totals;
}

Napi::Object toObject(Napi::Env env, const AccessTally& tally, const std::vector<double>& weights) {
  auto strides = Napi::Array::New(env);
  for (const auto& [bytes, issues] : tally.strides) {
    auto stride = Napi::Object::New(env);
    stride["bytes"] = bytes ? Napi::Number::New(env, static_cast<double>(*bytes)) : env.Null();
    stride["issues"] = static_cast<double>(issues);
    append(strides, stride);
  }
  uint64_t hottest = 0;
  for (const auto& [address, operations] : tally.operations) hottest = std::max(hottest, operations);
  auto access = Napi::Object::New(env);
  access["object"] = static_cast<double>(tally.firstObject);
  access["counts"] = weighted(env, tally.counts, weights);
  access["strides"] = strides;
  access["addresses"] = static_cast<double>(tally.operations.size());
  access["hottestShare"] =
      static_cast<double>(hottest) / static_cast<double>(std::max<uint64_t>(1, tally.allOperations));
  return access;
}

Napi::Object toObject(Napi::Env env, const Fault& fault) {
  auto object = Napi::Object::New(env);
  object["kind"] = std::string(fault.kind);
  object["places"] = toArray(env, {fault.place, fault.otherPlace});
  object["item"] = toArray(env, {fault.item.group, fault.item.local});
  object["otherItem"] = toArray(env, {fault.otherItem.group, fault.otherItem.local});
  object["object"] = static_cast<double>(objectOf(fault.address));
  object["offset"] = static_cast<double>(offsetOf(fault.address));
  object["bytes"] = static_cast<double>(fault.bytes);
  object["groups"] = toArray(env, fault.groups);
  return object;
}

Napi::Object toObject(Napi::Env env, const Outcome& outcome) {
  auto accesses = Napi::Array::New(env);
  for (size_t site = 0; site < outcome.tally.accesses().size(); site++) {
    for (size_t space = 0; const auto& tally : outcome.tally.accesses()[site]) {
      const std::string_view name = kSpaces[space++];
      if (!tally) continue;
      Napi::Object access = toObject(env, *tally, outcome.weights);
      access["site"] = static_cast<double>(site);
      access["space"] = std::string(name);
      append(accesses, access);
    }
  }
  auto faults = Napi::Array::New(env);
  for (const auto& [key, fault] : outcome.faults.all()) append(faults, toObject(env, fault));

  auto object = Napi::Object::New(env);
  object["blocks"] = weighted(env, outcome.tally.blocks(), outcome.weights);
  object["accesses"] = accesses;
  object["faults"] = faults;
  object["groupsExecuted"] = static_cast<double>(outcome.groupsExecuted);
  object["groupsRaceChecked"] = static_cast<double>(outcome.groupsRaceChecked);
  return object;
}

class Execution final : public Napi::AsyncProgressWorker<double> {
 public:
  Execution(const Napi::Object& request, const Napi::Function& onProgress, const Napi::Function& fill)
      : AsyncProgressWorker(request.Env()),
        request_(readRequest(request)),
        arraysOwner_(Napi::Persistent(request)),
        onProgress_(Napi::Persistent(onProgress)),
        fill_(Napi::ThreadSafeFunction::New(request.Env(), fill, "fill", 0, 1)),
        deferred_(request.Env()) {}

  ~Execution() override { fill_.Release(); }

  Napi::Promise promise() const { return deferred_.Promise(); }

 private:
  void Execute(const ExecutionProgress& progress) override {
    request_.onProgress = [&, reported = 0.0](double fraction) mutable {
      if (fraction >= reported + kProgressStep) progress.Send(&(reported = fraction), 1);
    };
    request_.fillPage = [this](size_t object, uint64_t page) { fillPage(object, page); };
    outcome_ = execute(request_);
  }

  void fillPage(size_t object, uint64_t page) {
    const auto done = std::make_shared<std::promise<void>>();
    const auto filled = done->get_future();
    fill_.BlockingCall([=](Napi::Env env, Napi::Function fill) {
      fill({Napi::Number::New(env, static_cast<double>(object)), Napi::Number::New(env, static_cast<double>(page))});
      done->set_value();
    });
    filled.wait();
  }

  void OnProgress(const double* fraction, size_t count) override {
    if (count > 0) onProgress_({Napi::Number::New(Env(), *fraction)});
  }

  void OnOK() override { deferred_.Resolve(toObject(Env(), *outcome_)); }

  void OnError(const Napi::Error& error) override { deferred_.Reject(error.Value()); }

  Request request_;
  Napi::ObjectReference arraysOwner_;
  Napi::FunctionReference onProgress_;
  Napi::ThreadSafeFunction fill_;
  Napi::Promise::Deferred deferred_;
  std::optional<Outcome> outcome_;
};

Napi::Value startExecution(const Napi::CallbackInfo& info) {
  // It deletes itself when it has finished.
  auto* execution =
      new Execution(info[0].As<Napi::Object>(), info[1].As<Napi::Function>(), info[2].As<Napi::Function>());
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
