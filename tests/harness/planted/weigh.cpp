#include "weigh.hpp"

#include <cmath>

namespace weigh {
namespace {

using ladder::Array;
using ladder::Arrays;
using ladder::Instance;
using ladder::type_of;

Arrays answers(const Instance& instance) {
  const auto x = instance.inputs.at("x").view<const float>();
  const auto gain = instance.inputs.at("gain").view<const float>();
  const Array tally = instance.inputs.at("tally").clone();
  std::vector<double> y(x.size);
  for (std::int64_t i = 0; i < x.size; ++i) {
    y[i] = double{gain[i % gain.size]} * x[i];
    if (instance.inputs.contains("bias")) y[i] += instance.inputs.at("bias").view<const float>()[i];
    tally.view<std::int32_t>()[i] += 1;
  }
  return {{"y", Array::from(y, {x.size})},
          {"tally", tally},
          {"ends", Array::from(std::vector{y.front(), y.back()}, {2})}};
}

const ladder::Oracle oracle{
    .applies =
        [](const Instance& instance) { return instance.parameters.text("oracle") != "none"; },
    .solve =
        [](const Instance& instance) {
          Arrays fast = answers(instance);
          if (instance.parameters.text("oracle") == "wrong") fast["ends"].view<double>()[0] += 1;
          return fast;
        },
    .audit =
        [](const Instance& instance, const Arrays& fast, ladder::Random&) {
          const double plain = answers(instance).at("ends").view<double>()[0];
          return ladder::Comparison{std::abs(fast.at("ends").view<double>()[0] - plain), 1e-12};
        }};

const ladder::AddProblem problem({
    .name = Args::problem,
    .parameters = {{.name = "n", .value = 1000, .minimum = 1},
                   {.name = "taps", .value = 3, .minimum = 1},
                   {.name = "oracle", .value = "none", .choices = {"none", "right", "wrong"}}},
    .inputs = {{"x", {type_of<float>}, {"n"}},
               {.name = "gain", .types = {type_of<float>}, .shape = {"taps"}, .fixed = true},
               {.name = "bias", .types = {type_of<float>}, .shape = {"n"}, .optional = true},
               {"tally", {type_of<std::int32_t>}, {"n"}}},
    .outputs = {{"y", type_of<float>, {"n"}},
                {.name = "tally", .type = type_of<std::int32_t>, .shape = {"n"}, .in_place = true},
                {"ends", type_of<float>, {2}}},
    .cases = {{"small", {{"n", 1000}}},
              {.name = "from_host", .parameters = {{"n", 2000}}, .clock = ladder::Clock::total},
              {"large", {{"n", 100'000}}}},
    .reference = answers,
    .oracle = oracle,
});

}  // namespace
}  // namespace weigh
