#include "mix/execute.h"

#include <iostream>
#include <sstream>

#include "mix/internals.h"
#include "mix/intrinsics.h"
#include "mix/ir/flatten.h"
#include "mix/ir/layout.h"
#include "mix/plugin.h"
#include "mix/refusal.h"

namespace zescope::mix {
namespace {

// While it prepares a program, Oclgrind prints its fatal errors and carries on.
class PrintedErrors {
 public:
  PrintedErrors() : original_(std::cerr.rdbuf(printed_.rdbuf())) {}
  ~PrintedErrors() { std::cerr.rdbuf(original_); }

  void throwIfFatal() const {
    if (printed_.view().find("FATAL ERROR") != std::string_view::npos) throw Refusal{"fatal", printed_.str()};
  }

 private:
  std::ostringstream printed_;
  std::streambuf* original_;
};

// With OCLGRIND_DATA_RACES and no other setting, Oclgrind loads its logger and then these two.
Checkers takeCheckers(oclgrind::Context& context) {
  auto plugins = takePlugins(context);
  if (plugins.size() != 3) throw std::runtime_error("Oclgrind did not load the plugins that zescope expects.");
  return {.bounds = std::move(plugins[1]), .races = std::move(plugins[2])};
}

Schedule compile(oclgrind::Program& program, const Request& request) {
  // Left to itself, Oclgrind optimises for size.
  const std::string options = request.options + (request.optimize ? "" : " -O0");
  if (!program.build(oclgrind::Program::BUILD, options.c_str())) throw Refusal{"build", program.getBuildLog()};
  llvm::Function* function = functionOf(program, request.kernel);
  if (!function) throw Refusal{"fatal", "There is no kernel " + request.kernel};
  flatten(*function, request.mainFile);
  return layOut(*function, !request.optimize);
}

// Returns each buffer's address.
std::vector<size_t> shareBuffers(const Request& request, oclgrind::Memory& memory, RaceCheck& races) {
  std::vector<size_t> addresses;
  for (const auto& [bytes, checkRaces] : request.buffers) {
    addresses.push_back(memory.createHostBuffer(bytes.size(), bytes.data(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR));
    if (checkRaces) races.watch(memory, addresses.back(), bytes.size());
  }
  return addresses;
}

void setArguments(oclgrind::Kernel& kernel, std::vector<Argument> arguments, std::vector<size_t> addresses) {
  if (arguments.size() != kernel.getNumArguments()) throw Refusal{"fatal", "The kernel has other parameters"};
  for (unsigned index = 0; index < arguments.size(); index++) {
    oclgrind::TypedValue value{.num = 1};
    if (const auto* local = std::get_if<LocalBytes>(&arguments[index])) {
      value.size = local->size;
    } else if (const auto* buffer = std::get_if<BufferIndex>(&arguments[index])) {
      value.size = sizeof(size_t);
      value.data = reinterpret_cast<uint8_t*>(&addresses.at(buffer->index));
    } else {
      auto& bytes = std::get<std::vector<uint8_t>>(arguments[index]);
      value.size = bytes.size();
      value.data = bytes.data();
    }
    kernel.setArgument(index, value);
  }
}

oclgrind::Size3 toSize(const Triple& triple) {
  return {triple[0], triple[1], triple[2]};
}

}  // namespace

Outcome execute(const Request& request) {
  const PrintedErrors printed;
  ThreadState running;
  defineIntrinsics(running);
  oclgrind::Context context;
  Checkers checkers = takeCheckers(context);

  oclgrind::Program program(&context, request.source);
  const Schedule schedule = compile(program, request);
  const std::unique_ptr<oclgrind::Kernel> kernel(program.createKernel(request.kernel));
  printed.throwIfFatal();
  if (!kernel) throw Refusal{"fatal", request.kernel + " is not a kernel"};

  MixPlugin plugin(context, std::move(checkers), request, schedule, running);
  const std::vector<size_t> addresses = shareBuffers(request, *context.getGlobalMemory(), plugin.races());
  setArguments(*kernel, request.arguments, addresses);
  context.registerPlugin(&plugin);
  oclgrind::KernelInvocation::run(&context, kernel.get(), request.dimensions, {0, 0, 0}, toSize(request.global),
                                  toSize(request.local));
  context.unregisterPlugin(&plugin);
  Outcome outcome = plugin.outcome();
  outcome.bufferAddresses = addresses;
  return outcome;
}

}  // namespace zescope::mix
