// Computes something by each of SYCL's usual routes, and prints the answers as JSON, for a driver that executes
// kernels.
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

namespace {

constexpr size_t kItems = 256, kGroup = 64;

class Double;

sycl::event doubleAll(sycl::queue& queue, int* values, const std::vector<sycl::event>& after = {}) {
  return queue.parallel_for<Double>(sycl::nd_range<1>(kItems, kGroup), after,
                                    [=](sycl::nd_item<1> item) { values[item.get_global_id(0)] *= 2; });
}

int lastOf(sycl::queue& queue, const int* values, const std::vector<sycl::event>& after = {}) {
  int last = 0;
  queue.copy(values + kItems - 1, &last, 1, after).wait();
  return last;
}

// The first item of the numbers from 0, after each work-group has reversed its own through local memory.
int reversedInBuffer(sycl::queue& queue) {
  sycl::buffer<int> buffer(kItems);
  queue.submit([&](sycl::handler& handler) {
    const sycl::accessor out(buffer, handler, sycl::write_only);
    const sycl::local_accessor<int> tile(kGroup, handler);
    handler.parallel_for(sycl::nd_range<1>(kItems, kGroup), [=](sycl::nd_item<1> item) {
      tile[item.get_local_id(0)] = item.get_global_id(0);
      sycl::group_barrier(item.get_group());
      out[item.get_global_id(0)] = tile[kGroup - 1 - item.get_local_id(0)];
    });
  });
  return sycl::host_accessor(buffer)[0];
}

int sumOfIds(sycl::queue& queue) {
  int* shared = sycl::malloc_shared<int>(1, queue);
  *shared = 0;
  const auto add = [](sycl::id<1> id, auto& sum) { sum += id[0]; };
  queue.parallel_for(sycl::range<1>(kItems), sycl::reduction(shared, sycl::plus<>()), add).wait();
  const int sum = *shared;
  sycl::free(shared, queue);
  return sum;
}

void replayGraph(sycl::queue& queue, int* values, int times) {
  sycl::ext::oneapi::experimental::command_graph graph(queue.get_context(), queue.get_device());
  graph.begin_recording(queue);
  doubleAll(queue, values);
  graph.end_recording();
  const auto executable = graph.finalize();
  while (times--) queue.ext_oneapi_graph(executable);
  queue.wait();
}

}  // namespace

int main() {
  sycl::queue inOrder({sycl::property::queue::in_order{}, sycl::property::queue::enable_profiling{}});
  sycl::queue outOfOrder(inOrder.get_context(), inOrder.get_device());
  int* values = sycl::malloc_device<int>(kItems, inOrder);
  inOrder.fill(values, 1, kItems);

  sycl::event last;
  for (int count = 0; count < 3; count++) last = doubleAll(inOrder, values);
  std::printf(R"({"inOrder": %d, )", lastOf(inOrder, values));
  using namespace sycl::info::event_profiling;
  std::printf(R"("profiledNs": %lu, )",
              last.get_profiling_info<command_end>() - last.get_profiling_info<command_start>());

  for (int count = 0; count < 5; count++) last = doubleAll(outOfOrder, values, {last});
  std::printf(R"("outOfOrder": %d, )", lastOf(outOfOrder, values, {last}));

  replayGraph(inOrder, values, 4);
  std::printf(R"("graph": %d, )", lastOf(inOrder, values));
  std::printf(R"("buffer": %d, "reduction": %d})", reversedInBuffer(outOfOrder), sumOfIds(inOrder));
  sycl::free(values, inOrder);
}
