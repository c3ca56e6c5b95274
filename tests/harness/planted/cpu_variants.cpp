// Honest and faulty CPU variants. Each fault has a name that starts with "bad_".
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <thread>

#include "weigh.hpp"

namespace weigh {
namespace {

using ladder::Setup;
using ladder::Stream;

ladder::VariantInfo cpu(const char* name, const char* parent = "honest") {
  return {.name = name, .parent = parent, .place = ladder::Place::cpu};
}

/// Computes the answer, and then does something else.
template <void (*fault)(const Args&)>
void after(const Args& args, Stream) {
  on_cpu(args);
  fault(args);
}

void pause_for(std::int64_t microseconds) {
  std::this_thread::sleep_for(std::chrono::microseconds(microseconds));
}

void chatter(const Args&) { std::puts("a variant's own output"); }
void write_after(const Args& args) { args.y[args.y.size] = 0; }
void write_before(const Args& args) { args.ends[-1] = 0; }
void change_input(const Args& args) { const_cast<float&>(args.x[0]) += 1; }
void spoil_last_output(const Args& args) { args.ends[1] += 1; }
void make_nan(const Args& args) { args.y[args.y.size / 2] = NAN; }
void crash(const Args&) { std::raise(SIGSEGV); }
void leave(const Args&) { std::_Exit(0); }
void complain(const Args&) { throw std::runtime_error("something gave way"); }
void crawl(const Args& args) { pause_for(5 * args.x.size); }
void hang(const Args&) {
  while (true) pause_for(1000);
}

void start_slowly(const Args&) {
  static int launches = 0;
  if (++launches <= 2) pause_for(20'000);
}

/// Only on the timed inputs, and not at first.
void spoil_when_timed(const Args& args) {
  static int launches = 0;
  static const float first = args.x[args.x.size / 2];
  if (++launches > 2 && args.x[args.x.size / 2] == first) args.y[0] += 1;
}

/// Wrong in the first process that runs it in this folder, as a race might be.
void spoil_once(const Args& args) {
  if (std::filesystem::create_directory("spoilt")) args.y[0] += 1;
}

void skip_last(const Args& args, Stream) {
  for (std::int64_t i = 0; i + 1 < args.x.size; ++i) args.compute(i);
}

/// Keeps its first answer for as long as the first and last inputs look the same.
Launcher prepare_cache(const Args&, const Setup&) {
  return [cached = std::vector<float>(), key = 0.0F](const Args& args, Stream) mutable {
    on_cpu(args);
    const float ends = args.x[0] + args.x[args.x.size - 1];
    if (cached.empty() || key != ends) cached.assign(args.y.begin(), args.y.end());
    key = ends;
    std::ranges::copy(cached, args.y.begin());
  };
}

Launcher prepare_inspecting(const Args& shapes, const Setup& setup) {
  if (shapes.x.data != nullptr || shapes.y.data != nullptr || shapes.gain.data == nullptr) {
    throw std::runtime_error("prepare must see fixed inputs, and nothing else");
  }
  return Launcher(on_cpu).noting(setup.host_to_host ? "host to host" : "resident");
}

Launcher prepare_pausing(const Args&, const Setup& setup) {
  return [pause = setup.knobs.integer("pause")](const Args& args, Stream) {
    on_cpu(args);
    pause_for(pause);
  };
}

Launcher prepare_refusing(const Args&, const Setup&) {
  throw ladder::Unsupported("not this shape");
}

const AddVariant honest(cpu("honest", ""), after<+[](const Args&) {}>);
const AddVariant chatty(cpu("chatty"), after<chatter>);
const AddVariant inspecting(cpu("inspecting"), prepare_inspecting);
const AddVariant refusing(cpu("refusing"), prepare_refusing);
const AddVariant slow_starting(cpu("slow_starting"), after<start_slowly>);
const AddVariant crawling(cpu("crawling"), after<crawl>);
const AddVariant pausing({.name = "pausing",
                          .parent = "honest",
                          .place = ladder::Place::cpu,
                          .knobs = {{"pause", 0, "microseconds"}}},
                         prepare_pausing);
const AddVariant sloppy({.name = "sloppy",
                         .parent = "honest",
                         .place = ladder::Place::cpu,
                         .kind = ladder::Kind::demonstration},
                        after<spoil_last_output>);

const AddVariant faults[] = {{cpu("bad_once"), after<spoil_once>},
                             {cpu("bad_write_after"), after<write_after>},
                             {cpu("bad_write_before"), after<write_before>},
                             {cpu("bad_change_input"), after<change_input>},
                             {cpu("bad_last_output"), after<spoil_last_output>},
                             {cpu("bad_nan"), after<make_nan>},
                             {cpu("bad_unwritten"), skip_last},
                             {cpu("bad_cache"), prepare_cache},
                             {cpu("bad_when_timed"), after<spoil_when_timed>},
                             {cpu("bad_crash"), after<crash>},
                             {cpu("bad_exit"), after<leave>},
                             {cpu("bad_throw"), after<complain>},
                             {cpu("bad_hang"), after<hang>}};

}  // namespace
}  // namespace weigh
