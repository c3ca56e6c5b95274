// A problem for `ladder survey` that needs no GPU: each variant copies, and sleeps for a set time.
#include <algorithm>
#include <chrono>
#include <thread>

#include "ladder/ladder.hpp"

namespace surveyed {
namespace {

using ladder::Kind;

struct Args {
  static constexpr auto problem = "surveyed";

  ladder::View<const float> x;
  ladder::View<float> y;

  static Args bind(const ladder::Call& call) {
    return {call.input<float>("x"), call.output<float>("y")};
  }
};

const ladder::AddProblem problem({
    .name = Args::problem,
    .parameters = {{.name = "rows", .value = 30, .minimum = 1},
                   {.name = "columns", .value = 40, .minimum = 1}},
    .inputs = {{"x", {ladder::type_of<float>}, {"rows", "columns"}}},
    .outputs = {{"y", ladder::type_of<float>, {"rows", "columns"}}},
    .cases = {{"usual", {}}},
    .reference =
        [](const ladder::Instance& instance) {
          return ladder::Arrays{{"y", instance.inputs.at("x")}};
        },
});

/// A negative pause gives a wrong answer, at once.
ladder::Launcher<Args> prepare(const Args&, const ladder::Setup& setup) {
  return [pause = setup.knobs.integer("pause")](const Args& args, ladder::Stream) {
    if (pause >= 0) std::ranges::copy(args.x, args.y.begin());
    std::this_thread::sleep_for(std::chrono::microseconds(pause));
  };
}

ladder::VariantInfo pausing(const char* name, int pause, bool contender = false) {
  return {.name = name,
          .place = ladder::Place::cpu,
          .contender = contender,
          .knobs = {{"pause", pause}}};
}

const ladder::AddVariant<Args> variants[] = {
    {pausing("bystander", 0), prepare},
    {pausing("outclassed", 30'000, true), prepare},
    {pausing("quick", 0, true), prepare},
    {{.name = "library",
      .place = ladder::Place::cpu,
      .kind = Kind::peer,
      .knobs = {{"pause", 0}},
      .tunings = {{{"pause", 30'000}}, {{"pause", -1}}, {{"pause", 1}}}},
     prepare},
    {{.name = "unsound",
      .place = ladder::Place::cpu,
      .knobs = {{"pause", 0}},
      .tunings = {{{"pause", 0}}, {{"pause", -1}}}},
     prepare},
    {pausing("best", 1000), prepare}};

}  // namespace
}  // namespace surveyed
