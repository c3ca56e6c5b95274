#include "problems/bioheat/generate.hpp"

#include <algorithm>
#include <cmath>

#include "problems/bioheat/bioheat.hpp"
#include "problems/bioheat/domain.hpp"
#include "problems/bioheat/tissue_rows.hpp"

namespace bioheat {
namespace {

using ladder::Array;
using ladder::Instance;
using ladder::Random;
using ladder::Reals;

enum HeadLabel { kAir, kScalp, kSkull, kFluid, kGreyMatter, kWhiteMatter };

/// Typical values, by HeadLabel. Not for clinical use.
const std::vector<Tissue> kHeadTissues = {{1.2, 1000, 0.026, 0, true}, {1100, 3400, 0.37, 100},
                                          {1900, 1300, 0.32, 10},      {1000, 4100, 0.57, 0},
                                          {1050, 3700, 0.55, 760},     {1040, 3600, 0.48, 210}};

/// The first is a fixed bath. Of the others, one in eight has no perfusion and one conducts
/// nothing.
std::vector<Tissue> random_tissues(std::int64_t count, Random random) {
  constexpr int kInsulator = 5;
  std::vector<Tissue> tissues;
  tissues.reserve(count);
  for (int label = 0; label < count; ++label) {
    tissues.push_back({.density = random.uniform(900, 1900),
                       .specific_heat = random.uniform(2000, 4000),
                       .conductivity = label == kInsulator ? 0 : random.uniform(0.2, 0.6),
                       .perfusion = label % 8 == 7 ? 0 : random.uniform(10, 800),
                       .fixed = label == 0 && count > 1});
  }
  return tissues;
}

double square(double value) { return value * value; }

/// Curved shells around a corner, which is the bath.
int shell_label(const Reals& voxel, std::int64_t media) {
  constexpr double kThickness = 12;
  const double radius = std::sqrt(square(voxel[0]) + 2 * square(voxel[1]) + square(voxel[2]));
  return static_cast<int>(static_cast<std::int64_t>(radius / kThickness) % media);
}

/// A dome that fills the box as a scanned head does, down to the cut through the neck. `at` is in
/// units of the box's sides.
int head_label(const Reals& at) {
  constexpr double kWidest = 0.3;
  const double height = std::max(0.0, (at[2] - kWidest) / 0.67);
  const double radius = std::sqrt(square((at[0] - 0.5) / 0.5) + square((at[1] - 0.51) / 0.48) +
                                  square(height) * height);
  if (radius > 1) return kAir;
  const double folds = std::sin(70 * at[0] + 2 * std::sin(31 * at[2])) *
                       std::sin(80 * at[1] + 2 * std::sin(37 * at[0])) * std::cos(60 * at[2]);
  const double below_brain = std::max(0.0, (kWidest - at[2]) / kWidest);
  const double depth = 1 - std::hypot(radius, below_brain) + 0.01 * folds;
  if (depth < 0.08) return kScalp;
  if (depth < 0.15) return std::abs(folds) > 0.85 ? kAir : kSkull;  // with sinuses
  const double cortex = depth - 0.25 * std::abs(folds);
  return depth < 0.17 || cortex < 0.05 ? kFluid : cortex < 0.27 ? kGreyMatter : kWhiteMatter;
}

/// A Gaussian spot, as a focused beam makes, narrower across the beam than along it.
class Spot {
 public:
  Spot(const ladder::Integers& size, const Reals& centre, double width, double peak) : peak_(peak) {
    for (int axis = 0; axis < 3; ++axis) {
      const double middle = std::floor(centre[axis] * static_cast<double>(size[axis]));
      const double sigma = axis == 2 ? 1.5 * width : width;
      for (int i = 0; i < size[axis]; ++i) {
        const double distance = (i - middle) / sigma;
        profile_[axis].push_back(std::abs(distance) > 6 ? 0 : std::exp(-square(distance) / 2));
      }
    }
  }

  double share(int x, int y, int z) const {
    return profile_[0][x] * profile_[1][y] * profile_[2][z];
  }
  float power(int x, int y, int z) const { return static_cast<float>(peak_ * share(x, y, z)); }

 private:
  double peak_;
  std::array<std::vector<double>, 3> profile_;
};

Array make_labels(const Instance& instance, const ladder::Shape& shape) {
  const std::string& body = instance.parameters.text("body");
  const bool head = body == "head", noise = body == "noise";
  const std::int64_t media = instance.parameters.integer("media");
  Array labels(ladder::type_of<std::uint8_t>, shape);
#pragma omp parallel for schedule(dynamic, 64)
  for (std::int64_t row = 0; row < shape[0] * shape[1]; ++row) {
    Random random(instance.seed, 2 * row + 1);
    std::uint8_t* out = &labels.view<std::uint8_t>()[row * shape[2]];
    for (std::int64_t x = 0; x < shape[2]; ++x) {
      const ladder::Integers index = {x, row % shape[1], row / shape[1]};
      Reals voxel, at;
      for (int axis = 0; axis < 3; ++axis) {
        voxel[axis] = static_cast<double>(index[axis]);
        at[axis] = (voxel[axis] + 0.5) / static_cast<double>(shape[2 - axis]);
      }
      out[x] = noise  ? random.integer(0, media - 1)
               : head ? head_label(at)
                      : shell_label(voxel, media);
    }
  }
  return labels;
}

}  // namespace

void generate(Instance& instance) {
  require_sound_grid(instance);
  const ladder::Integers size = instance.parameters.integers("grid");
  const ladder::Shape shape = {size[2], size[1], size[0]};
  const bool head = instance.parameters.text("body") == "head";
  if (head) instance.parameters.set("media", std::ssize(kHeadTissues));
  const std::int64_t media = instance.parameters.integer("media");
  if (media > kMaxTissues) {
    throw ladder::InputError("a body has at most " + std::to_string(kMaxTissues) + " media");
  }
  const std::vector<Tissue> tissues =
      head ? kHeadTissues : random_tissues(media, Random(instance.seed));
  instance.inputs["tissues"] = table_of(tissues);
  instance.inputs["labels"] = make_labels(instance, shape);

  // In a chilled body only the focus starts warm. It heats up until the cold reaches it, so it is
  // hottest partway through the run.
  const bool chilled = instance.parameters.text("start") == "chilled";
  const double width = chilled ? 1 : 2 + static_cast<double>(std::ranges::max(size)) / 40;
  const Spot source(size, {0.55, 0.45, 0.6}, width, 2e6), sink(size, {0.3, 0.7, 0.4}, width, 4e5);
  const double blood = instance.parameters.real("blood");
  const auto volume = [&](const char* name) {
    return (instance.inputs[name] = Array(ladder::type_of<float>, shape)).view<float>();
  };
  const auto start = volume("temperature"), gained = volume("source"), lost = volume("sink");
  const auto labels = instance.inputs.at("labels").view<const std::uint8_t>();
#pragma omp parallel for
  for (std::int64_t row = 0; row < size[2] * size[1]; ++row) {
    Random random(instance.seed, 2 * row + 2);
    const auto y = static_cast<int>(row % size[1]), z = static_cast<int>(row / size[1]);
    for (int x = 0; x < size[0]; ++x) {
      const std::int64_t i = row * size[0] + x;
      const bool cold = chilled ? source.share(x, y, z) < 0.005 : tissues[labels[i]].fixed;
      start[i] = static_cast<float>(blood - (cold ? 12 : 0) + random.uniform(-0.25, 0.25));
      gained[i] = source.power(x, y, z);
      lost[i] = sink.power(x, y, z) + static_cast<float>(random.uniform(0, 2e4));
    }
  }
}

void perturb(Instance& instance, Random& random) {
  const std::uint64_t seed = random.bits();
  const auto start = instance.inputs.at("temperature").view<float>();
  const auto source = instance.inputs.at("source").view<float>();
  const auto sink = instance.inputs.at("sink").view<float>();
#pragma omp parallel for
  for (std::int64_t i = 0; i < start.size; ++i) {
    start[i] += static_cast<float>(Random(seed, i).uniform(-0.25, 0.5));
    source[i] *= 0.875F;
    sink[i] *= 0.75F;
  }
}

}  // namespace bioheat
