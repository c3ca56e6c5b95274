// Run-time knobs that need no GPU: each variant does its work, and then waits for a known time.
#include "tuned.hpp"

#include <chrono>
#include <cstdlib>
#include <thread>

#include "ladder/choice.hpp"

namespace tuned {
namespace {

using ladder::knob;
using Launcher = ladder::Launcher<Args>;

const ladder::AddProblem problem({
    .name = Args::problem,
    .parameters = {{.name = "n", .value = 100, .minimum = 1}},
    .inputs = {{"x", {ladder::type_of<float>}, {"n"}}},
    .outputs = {{"y", ladder::type_of<float>, {"n"}}},
    .cases = {{"small", {{"n", 200}}}, {"large", {{"n", 600}}}},
    .reference_at = ladder::each_element(+[](const Args& args, std::int64_t i) {
      return 2.0 * args.x[i];
    }),
});

/// It spins, since a sleep on a busy machine is far from exact.
Launcher taking(std::int64_t microseconds) {
  return [microseconds](const Args& args, ladder::Stream) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(microseconds);
    for (std::int64_t i = 0; i < args.x.size; ++i) args.y[i] = 2 * args.x[i];
    while (std::chrono::steady_clock::now() < end) continue;
  };
}

/// Fastest where `block` is the case's n / 100 and `order` is "rows". `idle` does nothing.
Launcher bowl(const Args& shapes, const ladder::Setup& setup) {
  const std::int64_t miss = setup.knobs.integer("block") - shapes.x.size / 100;
  return taking(100 + 60 * miss * miss + (setup.knobs.text("order") == "rows" ? 0 : 150));
}

/// Every fault is faster than the right settings.
Launcher faulty(const Args& shapes, const ladder::Setup& setup) {
  const std::string& fault = setup.knobs.text("fault");
  if (fault == "none" || fault == "slow") return taking(fault == "none" ? 200 : 600);
  if (fault == "refuses") throw ladder::Unsupported("it has no such tile");
  if (fault == "throws") throw ladder::InputError("a mistake in its prepare phase");
  return [fault, kept = std::vector<float>(), size = shapes.x.size](const Args& args,
                                                                    ladder::Stream) mutable {
    if (kept.empty() || fault != "stale") kept.assign(args.x.begin(), args.x.end());
    for (std::int64_t i = fault == "drops" ? 1 : 0; i < size; ++i) args.y[i] = 2 * kept[i];
    if (fault == "overruns") args.y[size] = 1;
    if (fault == "crashes") std::abort();
    if (fault == "hangs") std::this_thread::sleep_for(std::chrono::hours(1));
  };
}

/// The quicker setting needs a factor that only the other one sets up.
Launcher leaning(const Args&, const ladder::Setup& setup) {
  static float factor = 0;
  if (setup.knobs.integer("leans") == 0) {
    factor = 2;
    return taking(300);
  }
  return [](const Args& args, ladder::Stream) {
    for (std::int64_t i = 0; i < args.x.size; ++i) args.y[i] = factor * args.x[i];
  };
}

/// The longer its reach, the slower. Each is wrong on more elements than that.
Launcher reaching(const Args&, const ladder::Setup& setup) {
  const std::int64_t reach = setup.knobs.integer("reach");
  return [reach, whole = taking(reach / 2)](Args args, ladder::Stream stream) {
    args.x.size = std::min(args.x.size, reach);
    whole(args, stream);
  };
}

/// A million million settings, with one best.
Launcher vast(const Args&, const ladder::Setup& setup) {
  std::int64_t sum = 0;
  for (const auto& [name, value] : setup.knobs) sum += setup.knobs.integer(name);
  return taking(20 + 10 * sum);
}

std::vector<ladder::Parameter> digits() {
  std::vector<ladder::Parameter> knobs;
  for (const char name : std::string("abcdefghijkl"))
    knobs.push_back({.name = {name}, .value = 9, .minimum = 0, .maximum = 9});
  return knobs;
}

const ladder::AddVariant<Args> variants[] = {
    {{.name = "bowl",
      .place = ladder::Place::cpu,
      .knobs = {knob("block", 1, {1, 2, 3, 4, 5, 6, 7, 8}),
                {.name = "order", .value = "columns", .choices = {"columns", "rows"}},
                {"idle", 0}},
      .constraint =
          [](const ladder::Parameters& p) {
            return p.integer("block") != 7 && p.integer("block") <= p.integer("n");
          }},
     bowl},
    {{.name = "faulty",
      .place = ladder::Place::cpu,
      .knobs = {knob("fault", "slow",
                     {"slow", "none", "refuses", "throws", "drops", "stale", "overruns", "crashes",
                      "hangs"})}},
     faulty},
    {{.name = "hopeless",
      .place = ladder::Place::cpu,
      .knobs = {knob("fault", "stale", {"drops"})}},
     faulty},
    {{.name = "leaning", .place = ladder::Place::cpu, .knobs = {knob("leans", 0, {0, 1})}},
     leaning},
    {{.name = "reaching", .place = ladder::Place::cpu, .knobs = {knob("reach", 500, {200, 500})}},
     reaching},
    {{.name = "vast", .place = ladder::Place::cpu, .knobs = digits()}, vast}};

// The built-in costs have the two methods the wrong way round.
const ladder::AddCosts costs("tuned.steady 100\ntuned.element 3\ntuned.unused 7");

ladder::Methods<Args> methods(const Args& shapes, const ladder::Setup&) {
  const std::int64_t n = shapes.x.size;
  return {{"steady", [](const ladder::Card& card) { return cost(card, "tuned.steady"); },
           [] { return taking(400); }},
          {"by_element",
           [n](const ladder::Card& card) {
             return cost(card, "tuned.element") * static_cast<double>(n);
           },
           [n] {
             return std::getenv("TUNED_WRONG_METHOD") != nullptr
                        ? Launcher([](const Args&, ladder::Stream) {})
                        : taking(n / 2);
           }}};
}

const ladder::AddBest<Args> best({.name = "best", .place = ladder::Place::cpu}, methods);

}  // namespace
}  // namespace tuned
