// The parsers that take a string: --set values, and the output of the two profilers.
#include <cmath>

#include "fuzz.hpp"
#include "profile/ncu_counters.hpp"
#include "profile/nsys_trace.hpp"
#include "profile/sass.hpp"

namespace {

using namespace ladder;

void test_setting(const std::string& text) {
  static const Parameter kParameters[] = {{.name = "integer", .value = 0},
                                          {.name = "real", .value = 0.0},
                                          {.name = "grid", .value = Integers{}, .minimum = 1},
                                          {.name = "step", .value = Reals{}, .maximum = 1e6},
                                          {.name = "fit", .value = "a", .choices = {"a", "b"}}};
  for (const Parameter& parameter : kParameters) {
    std::optional<Value> value;
    fuzz::unless_refused([&] { value = parameter.parse(text); });
    // Settings reach a worker as text.
    if (value) fuzz::require(parameter.parse(to_string(*value)) == *value, "a value reads back");
  }
}

void test_counters(std::string_view csv) {
  Counters counters;
  add_counters(read_ncu_kernels(csv, csv), {"a"}, counters);
  for (const std::optional<double>& counter :
       {counters.sectors_per_request, counters.dram_bytes, counters.occupancy_percent,
        counters.instructions, counters.bank_conflicts, counters.spill_bytes}) {
    fuzz::require(std::isfinite(counter.value_or(0)), "JSON can hold every counter");
  }
}

}  // namespace

void fuzz::test(std::string_view bytes) {
  test_setting(std::string(bytes));
  test_counters(bytes);
  read_cuobjdump(bytes);
  const TraceCounts counts = read_nsys_trace(bytes);
  require(counts.kernels + counts.memory_operations <= std::ranges::count(bytes, '\n'),
          "a line counts once");
}
