// The C library as peers of `best` and `cpu_threads`, so that it is checked and timed in the same
// rounds. benchmarks/library.py holds it to its targets.
#include <ladder/kernels.h>

#include <memory>
#include <vector>

#include "problems/bioheat/bioheat.hpp"
#include "problems/bioheat/tissue_rows.hpp"
#include "problems/overlap_add/overlap_add.hpp"
#include "problems/peak/peak.hpp"
#include "problems/teukolsky/teukolsky.hpp"
#include "variants/fourier/parts/nufft/plan.hpp"

namespace {

using ladder::Kind;
using ladder::Launcher;
using ladder::Place;
using ladder::Setup;
using ladder::Stream;

void require_ok(int status) {
  if (status == LADDER_UNSUPPORTED) throw ladder::Unsupported(ladder_message());
  if (status != LADDER_OK) throw std::runtime_error(ladder_message());
}

ladder_status make_plan(ladder_plan** plan, ladder_place place, const peak::Args& a) {
  const ladder_peak problem{a.count, a.height, a.width,
                            a.gaussian ? LADDER_GAUSSIAN : LADDER_PARABOLIC, a.given};
  return ladder_peak_plan(plan, place, &problem);
}

ladder_status run(ladder_plan* plan, const peak::Args& a, Stream stream) {
  return ladder_peak_run(plan, a.planes.data, a.index.data, reinterpret_cast<float*>(a.peaks),
                         stream);
}

ladder_status make_plan(ladder_plan** plan, ladder_place place, const fourier::Args& a) {
  const ladder_fourier problem{a.atoms,
                               {a.grid[0], a.grid[1], a.grid[2]},
                               {a.kmin[0], a.kmin[1], a.kmin[2]},
                               {a.kstep[0], a.kstep[1], a.kstep[2]},
                               a.tolerance,
                               a.wide,
                               a.weighted};
  return ladder_fourier_plan(plan, place, &problem);
}

ladder_status run(ladder_plan* plan, const fourier::Args& a, Stream stream) {
  if (!a.wide) {
    return ladder_fourier_run(plan, static_cast<const float*>(a.points), a.weights, a.sums, stream);
  }
  return ladder_fourier_run_double(plan, static_cast<const double*>(a.points), a.weights, a.sums,
                                   stream);
}

ladder_status make_plan(ladder_plan** plan, ladder_place place, const bioheat::Args& a) {
  std::vector<ladder_tissue> tissues;
  for (const bioheat::Tissue& tissue : bioheat::tissues_in(a.tissues)) {
    tissues.push_back({static_cast<std::int32_t>(tissues.size()), tissue.density,
                       tissue.specific_heat, tissue.conductivity, tissue.perfusion, tissue.fixed});
  }
  const ladder_bioheat problem{{a.grid.nx, a.grid.ny, a.grid.nz},
                               std::ssize(tissues),
                               a.steps,
                               {a.spacing[0], a.spacing[1], a.spacing[2]},
                               a.dt,
                               a.blood};
  return ladder_bioheat_plan(plan, place, &problem, a.labels, tissues.data());
}

ladder_status run(ladder_plan* plan, const bioheat::Args& a, Stream stream) {
  return ladder_bioheat_run(plan, a.start, a.source, a.sink, a.temperature, a.hottest, stream);
}

ladder_status make_plan(ladder_plan** plan, ladder_place place, const overlap_add::Args& a) {
  const ladder_overlap_add problem{a.A, a.B, a.C, a.E, a.R, a.hop, a.z_step};
  return ladder_overlap_add_plan(plan, place, &problem, a.y);
}

ladder_status run(ladder_plan* plan, const overlap_add::Args& a, Stream stream) {
  return ladder_overlap_add_run(plan, a.z, a.x, stream);
}

ladder_status make_plan(ladder_plan** plan, ladder_place place, const teukolsky::Args& a) {
  if (place == LADDER_DEVICE && a.first.size > 0) {
    throw ladder::Unsupported("the library takes `first` by value, not from the device");
  }
  const auto& c = a.constants;
  const ladder_teukolsky problem{a.steps, a.nth, a.nr,  a.r.size, static_cast<std::int64_t>(c.mm),
                                 c.M,     c.a,   c.nmu, c.E,      c.lz,
                                 c.wr,    c.wt};
  return ladder_teukolsky_plan(plan, place, &problem, a.r.data);
}

ladder_status run(ladder_plan* plan, const teukolsky::Args& a, Stream stream) {
  return ladder_teukolsky_run(plan, reinterpret_cast<const ladder_particle*>(a.orbit), a.th,
                              a.first_radius(), a.source, stream);
}

template <class Args, ladder_place kPlace>
Launcher<Args> through_library(const Args& shapes, const Setup&) {
  ladder_plan* made = nullptr;
  require_ok(make_plan(&made, kPlace, shapes));
  Launcher<Args> launcher = [plan = std::shared_ptr<ladder_plan>(made, ladder_destroy)](
                                const Args& args, Stream stream) {
    require_ok(run(plan.get(), args, stream));
  };
  launcher.traits.returns_when_done = ladder_waits(made) != 0;
  return launcher.noting(ladder_summary(made));
}

template <class Args>
struct AddPeers {
  using Cost = decltype(ladder::VariantInfo::cost);

  explicit AddPeers(Cost scaling = {}) : cost(std::move(scaling)) {
    add<LADDER_HOST_ON_CPU>("library_cpu", "cpu_threads", "host arrays, on the CPU", Place::cpu);
#ifdef LADDER_WITH_CUDA
    add<LADDER_DEVICE>("library", "best", "device arrays", Place::gpu);
    add<LADDER_HOST_ON_GPU>("library_copies", "best", "host arrays, on the GPU",
                            Place::gpu_from_host);
    add<LADDER_HOST>("library_host", "best", "host arrays, its own choice", Place::gpu_from_host);
#endif
  }

  template <ladder_place kPlace>
  void add(const char* name, const char* parent, const std::string& how, Place place) const {
    const ladder::AddVariant<Args> variant({.name = name,
                                            .parent = parent,
                                            .change = "through the C interface: " + how,
                                            .place = place,
                                            .kind = Kind::peer,
                                            .cost = cost},
                                           through_library<Args, kPlace>);
  }

  Cost cost;
};

const AddPeers<peak::Args> peak_peers;
const AddPeers<fourier::Args> fourier_peers(fourier::exact_cost);
const AddPeers<bioheat::Args> bioheat_peers;
const AddPeers<overlap_add::Args> overlap_add_peers;
const AddPeers<teukolsky::Args> teukolsky_peers;

constexpr int kCsourceRadii = 240, kCsourceLead = 119;

/// One call for each step and angle.
void call_csource(const teukolsky::Args& a, Stream) {
  const int ip = static_cast<int>(a.first_radius()) + kCsourceLead;
  double tre[kCsourceRadii], tim[kCsourceRadii];
  for (std::int64_t s = 0; s < a.steps; ++s) {
    const auto& p = a.orbit[s];
    for (std::int64_t j = 0; j < a.nth; ++j) {
      csource_(&a.th[j], &p.rp, &p.phip, &p.tp, &p.drdt, &p.d2rdt2, &p.d3rdt3, &p.dthdt, &p.d2thdt2,
               &p.d3thdt3, &p.dphidt, &p.d2phidt2, a.r.data, tre, tim, &ip);
      for (int k = 0; k < kCsourceRadii; ++k) a.row(s, j)[k] = {tre[k], tim[k]};
    }
  }
}

teukolsky::Launcher prepare_csource(const teukolsky::Args& a, const Setup&) {
  if (a.nr != kCsourceRadii) throw ladder::Unsupported("csource_ takes 240 radii");
  const auto& c = a.constants;
  const int mm = static_cast<int>(c.mm), n = static_cast<int>(a.r.size);
  int status = LADDER_OK;
  csource_setup_(&c.M, &c.a, &c.nmu, &mm, &c.E, &c.lz, &c.wr, &c.wt, a.r.data, &n, &status);
  require_ok(status);
  return call_csource;
}

const teukolsky::AddVariant csource({.name = "csource",
                                     .parent = "cpu_threads",
                                     .change = "through csource_, an angle at a time",
                                     .place = Place::cpu,
                                     .kind = Kind::peer},
                                    prepare_csource);

}  // namespace
