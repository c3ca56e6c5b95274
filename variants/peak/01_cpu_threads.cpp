// cpu_serial tracks a position along with the maximum, which keeps the loop scalar. Here one
// vectorised pass finds the value and a second, from cache, finds where it is; all cores take part.
#include <algorithm>
#include <vector>

#include "variants/peak/parts/solvers.hpp"

namespace peak {
namespace {

/// Small enough to stay in L1 for the second pass. Larger planes are shared out in such pieces.
constexpr int kPiece = 4096;
/// Below this many elements, waking the other threads takes longer than the work.
constexpr std::int64_t kParallelFrom = 1 << 15;
/// Elements that a fit costs as much time as.
constexpr int kFitCost = 32;

Candidate search(const float* plane, int first, int end) {
  // Independent running maxima, enough to fill several vector registers. NaN never replaces one.
  constexpr int kLanes = 32;
  float lanes[kLanes];
  std::fill_n(lanes, kLanes, -INFINITY);
  int i = first;
  for (; i + kLanes <= end; i += kLanes) {
#pragma omp simd
    for (int lane = 0; lane < kLanes; ++lane) {
      lanes[lane] = plane[i + lane] > lanes[lane] ? plane[i + lane] : lanes[lane];
    }
  }
  float maximum = -INFINITY;
#pragma omp simd reduction(max : maximum)
  for (const float lane : lanes) maximum = lane > maximum ? lane : maximum;
  for (; i < end; ++i) maximum = std::max(maximum, plane[i]);

  int at = kNowhere;
#pragma omp simd reduction(min : at)
  for (int j = first; j < end; ++j) at = std::min(at, plane[j] == maximum ? j : kNowhere);
  return at == kNowhere ? Candidate::none() : Candidate{maximum, at};
}

void whole_planes(const Args& args, Stream) {
  const std::int64_t cost = args.count * (kFitCost + (args.given ? 0 : args.plane_size()));
#pragma omp parallel for if (cost >= kParallelFrom)
  for (std::int64_t p = 0; p < args.count; ++p) {
    const int at =
        args.given ? given_position(args, p) : search(args.plane(p), 0, args.plane_size()).at;
    args.peaks[p] = fit(args, p, at);
  }
}

const AddVariant variant({.name = "cpu_threads",
                          .parent = "cpu_serial",
                          .change = "all cores, vector instructions",
                          .place = ladder::Place::cpu},
                         cpu_threads);

}  // namespace

Launcher cpu_threads(const Args& shapes, const ladder::Setup&) {
  const std::int64_t pieces = ladder::ceil_div(shapes.plane_size(), kPiece);
  if (shapes.given || pieces == 1) return whole_planes;

  return [pieces, found = std::vector<Candidate>(shapes.count * pieces)](const Args& args,
                                                                         Stream) mutable {
#pragma omp parallel if (args.planes.size >= kParallelFrom)
    {
#pragma omp for
      for (std::int64_t i = 0; i < args.count * pieces; ++i) {
        const int first = static_cast<int>(i % pieces) * kPiece;
        found[i] =
            search(args.plane(i / pieces), first, std::min(first + kPiece, args.plane_size()));
      }
#pragma omp for
      for (std::int64_t p = 0; p < args.count; ++p) {
        Candidate best = Candidate::none();
        for (std::int64_t i = 0; i < pieces; ++i) best.merge(found[p * pieces + i]);
        args.peaks[p] = fit(args, p, best.at);
      }
    }
  };
}

// The cores search the planes in less time than the bus would take to carry them.
double cpu_seconds(const Args&) { return 0; }

}  // namespace peak
