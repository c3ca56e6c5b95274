// Small problems on default settings, from x to y, and a short way to give them variants.
// A variant that must get no time has a name that contains "bad_".
#pragma once

#include "ladder/ladder.hpp"

namespace traps {

using ladder::Setup;
using ladder::Stream;
using Index = std::int64_t;

template <class Tag, class In = float, class Out = float>
struct Args {
  static constexpr auto problem = Tag::name;
  ladder::View<const In> x;
  ladder::View<Out> y;

  static Args bind(const ladder::Call& call) {
    return {call.input<In>("x"), call.output<Out>("y")};
  }

  /// Its answers come from the variant "reference".
  static ladder::Problem declaration(Index n, ladder::Extent outputs = "n") {
    return {.name = problem,
            .parameters = {{.name = "n", .value = 1000, .minimum = 1}},
            .inputs = {{"x", {ladder::type_of<In>}, {"n"}}},
            .outputs = {{"y", ladder::type_of<Out>, {std::move(outputs)}}},
            .cases = {{"usual", {{"n", n}}}},
            .trusted_variant = "reference"};
  }
};

#define TRAP_PROBLEM(Type, text, ...)         \
  struct Type##Tag {                          \
    static constexpr const char* name = text; \
  };                                          \
  using Type = Args<Type##Tag __VA_OPT__(, ) __VA_ARGS__>

// Those that have GPU variants too.
TRAP_PROBLEM(Doubling, "doubling");
TRAP_PROBLEM(Sum, "sum");
TRAP_PROBLEM(Least, "least");
TRAP_PROBLEM(Copy, "copy");
TRAP_PROBLEM(Pairs, "pairs");
TRAP_PROBLEM(Cached, "cached");

/// Registers a variant whose launcher is a fresh copy of `launch`, with whatever that has captured.
template <class A, class Launch>
void add(ladder::VariantInfo info, Launch launch) {
  ladder::AddVariant<A>(std::move(info), [launch = std::move(launch)](const A&, const Setup&) {
    return ladder::Launcher<A>(launch);
  });
}

template <class A, class Launch>
void on_cpu(const char* name, Launch launch) {
  add<A>({.name = name, .place = ladder::Place::cpu},
         [launch](const A& args, Stream) mutable { launch(args); });
}

/// Runs a block of registrations at start-up.
struct Register {
  explicit Register(void (*block)()) { block(); }
};

}  // namespace traps
