#pragma once

#include "level-zero/launch/kernel.h"
#include "level-zero/metrics/groups.h"

namespace zescope::launch {

struct Report {
  std::vector<zet_metric_properties_t> metrics;
  std::vector<zet_typed_value_t> values;
};

// A query of each of some event-based groups. While it lives, nothing can stream the device's counters.
class Queries final : public Bracket {
 public:
  Queries(const Engine& engine, const std::vector<std::string>& groups);

  void appendBefore(ze_command_list_handle_t list) override;
  void appendAfter(ze_command_list_handle_t list) override;

  // One for each group, after the launch.
  std::vector<Report> reports() const;

 private:
  class Activation {
   public:
    Activation(const Engine& engine, const std::vector<ze::Group>& groups);
    ~Activation();
    Activation(const Activation&) = delete;

   private:
    const Engine& engine_;
  };

  struct Slot {
    QueryPool pool;
    Query query;
    HostEvent ended;
  };

  std::vector<ze::Group> groups_;
  Activation activation_;
  std::vector<Slot> slots_;
};

}  // namespace zescope::launch
