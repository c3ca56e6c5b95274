// Holds the reference, the geodesics and every variant to values computed to 50 digits.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "check/solve.hpp"
#include "core/registry.hpp"
#include "ladder/files.hpp"
#include "problems/teukolsky/geodesic.hpp"
#include "reference/teukolsky.hpp"

namespace teukolsky {
namespace {

namespace exact = reference::teukolsky;
using ladder::Array;
using nlohmann::json;

constexpr double kTolerance = 1e-12;

const json& golden_cases() {
  static const json cases = json::parse(ladder::read_text(TEUKOLSKY_GOLDEN)).at("cases");
  return cases;
}

Constants<double> constants_in(const json& in) {
  return {in["M"], in["a"], in["nmu"], in["mm"], in["E"], in["lz"], in["wr"], in["wt"]};
}

Particle<double> particle_in(const json& in) {
  return {in["rp"],    in["tp"],      in["phip"],    in["drdt"],   in["d2rdt2"],  in["d3rdt3"],
          in["dthdt"], in["d2thdt2"], in["d3thdt3"], in["dphidt"], in["d2phidt2"]};
}

std::vector<double> numbers_of(const Particle<double>& particle) {
  const auto numbers = std::bit_cast<std::array<double, kOrbitColumns>>(particle);
  return {numbers.begin(), numbers.end()};
}

double error_of(exact::Complex value, const json& golden) {
  return std::abs(value - exact::Complex(golden["re"], golden["im"])) /
         golden["scale"].get<double>();
}

/// The golden point is the second radius of a window of three, within a longer grid.
ladder::Instance instance_of(const json& in) {
  ladder::Instance instance{.parameters = {{"steps", 1}, {"nth", 1}, {"nr", 3}, {"grid", 5}}};
  for (const char* name : {"M", "a", "nmu", "E", "lz", "wr", "wt"}) {
    instance.parameters.set(name, in[name].get<double>());
  }
  instance.parameters.set("mm", in["mm"].get<std::int64_t>());
  const double r = in["r"], th = in["th"];
  instance.inputs = {{"orbit", Array::from(numbers_of(particle_in(in)), {1, kOrbitColumns})},
                     {"r", Array::from(std::vector{r + 1, r + 2, r, r + 3, r + 4}, {5})},
                     {"th", Array::from(std::vector{th}, {1})},
                     {"first", Array::from(std::vector<std::int64_t>{1}, {1})}};
  ladder::find_problem(Args::problem).settle(instance);
  return instance;
}

void expect_golden_values(bool on_gpu, ladder::LazyGpu& gpu) {
  int checked = 0;
  for (const ladder::Variant* variant : variants_of(ladder::find_problem(Args::problem))) {
    const ladder::VariantInfo& info = variant->info;
    if ((info.place != ladder::Place::cpu) != on_gpu) continue;
    if (info.kind == ladder::Kind::demonstration) continue;
    ladder::Setup setup;
    setup.knobs = ladder::with_settings(info.knobs, {});
    for (const json& golden : golden_cases()) {
      const ladder::Arrays outputs =
          solve_with(*variant, instance_of(golden["inputs"]), setup, gpu);
      EXPECT_LE(error_of(outputs.at("source").view<exact::Complex>()[1], golden), kTolerance)
          << info.name << " on " << golden["id"];
      ++checked;
    }
  }
  EXPECT_GE(checked, 2 * 60);
}

TEST(TeukolskyGolden, ReferenceHasTheValuesScalesAndCoefficients) {
  ASSERT_EQ(golden_cases().size(), 60U);
  for (const json& golden : golden_cases()) {
    SCOPED_TRACE(golden["id"].get<std::string>());
    const json& in = golden["inputs"];
    const Constants<double> given = constants_in(in);
    const exact::Source source(given, particle_in(in));
    const exact::Sample sample =
        source.at(in["r"], in["th"], exact::field_factor(given, in["r"], in["th"]));
    EXPECT_LE(error_of(sample.value, golden), kTolerance);
    EXPECT_NEAR(sample.scale / golden["scale"].get<double>(), 1, kTolerance);

    const auto& c = source.coefficients();
    const std::map<std::string, exact::Complex> named = {{"C00", c.c00}, {"C10", c.c10},
                                                         {"C01", c.c01}, {"C20", c.c20},
                                                         {"C11", c.c11}, {"C02", c.c02}};
    for (const auto& [name, value] : named) {
      const exact::Complex expected(golden["C"][name][0], golden["C"][name][1]);
      EXPECT_LE(std::abs(value - expected), kTolerance * std::abs(expected)) << name;
    }
  }
}

TEST(TeukolskyGolden, GeodesicsHaveTheDerivatives) {
  for (const json& golden : golden_cases()) {
    const json& in = golden["inputs"];
    const Particle<double> p = particle_in(in);
    const Geodesic geodesic{constants_in(in), in["Q"]};
    const auto derived = numbers_of(geodesic.particle({p.rp, p.tp, p.phip, p.drdt, p.dthdt}));
    for (int column = 0; column < kOrbitColumns; ++column) {
      EXPECT_NEAR(derived[column], numbers_of(p)[column], kTolerance)
          << golden["id"] << ", column " << column;
    }
  }
}

TEST(TeukolskyGolden, CpuVariantsHaveTheValues) {
  ladder::LazyGpu unused;
  expect_golden_values(false, unused);
}

TEST(TeukolskyGolden, GpuVariantsHaveTheValues) {
  ladder::LazyGpu gpu;
  if (gpu.find() == nullptr) GTEST_SKIP() << "no GPU";
  expect_golden_values(true, gpu);
}

}  // namespace
}  // namespace teukolsky
