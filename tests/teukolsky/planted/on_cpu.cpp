// Shortcuts that barely show in a plot of the source, and that the check must still reject.
#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {
namespace {

enum class Fault { kNoThirdDerivative, kTailsCutOff, kFloatRadius, kFloorInTails };

template <Fault fault>
Value faulty_point(const Args& args, Particle<double> particle, double r, double th) {
  if (fault == Fault::kNoThirdDerivative) particle.d3rdt3 = 0;
  if (fault == Fault::kFloatRadius) r = static_cast<float>(r);
  const double widths = std::abs(r - particle.rp) / args.constants.wr;
  if (fault == Fault::kTailsCutOff && widths > 15) return {0, 0};
  if (fault == Fault::kFloorInTails && widths > 21) return {1e-60, 0};
  return source_at(args.constants, make_step(args.constants, particle), r, th);
}

template <Fault fault>
void launch(const Args& args, Stream) {
  for (std::int64_t point = 0; point < args.steps * args.points_per_step(); ++point) {
    args.source[point] = faulty_point<fault>(args, args.orbit[point / args.points_per_step()],
                                             args.r[args.first_radius() + point % args.nr],
                                             args.th[point / args.nr % args.nth]);
  }
}

template <Fault fault>
AddVariant plant(const char* name) {
  return {{.name = name, .place = ladder::Place::cpu}, launch<fault>};
}

const AddVariant faults[] = {plant<Fault::kNoThirdDerivative>("bad_no_third_derivative"),
                             plant<Fault::kTailsCutOff>("bad_tails_cut_off"),
                             plant<Fault::kFloatRadius>("bad_float_radius"),
                             plant<Fault::kFloorInTails>("bad_floor_in_tails")};

}  // namespace
}  // namespace teukolsky
