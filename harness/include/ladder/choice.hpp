// How a variant `best` chooses: between the CPU and the card, and then among methods by their
// estimated times. `ladder refit` fits the costs in those estimates.
#pragma once

#include <string_view>

#include "ladder/function_ref.hpp"
#include "ladder/variant.hpp"

namespace ladder {

/// The name of a cost, as "problem.name". It is hashed when compiled, since planners ask often.
struct CostName {
  // NOLINTNEXTLINE(google-explicit-constructor)
  consteval CostName(const char* name) : text(name), hash(hash_of(name)) {}

  /// FNV-1a, which can go on from the hash of a stem.
  static constexpr std::uint64_t hash_of(std::string_view name,
                                         std::uint64_t hash = 0xcbf29ce484222325) {
    for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return hash;
  }

  const char* text;
  std::uint64_t hash;
};

/// A fitted constant: as refitted for this card, or else as built in. `suffix` ends its name.
double cost(const Card& card, CostName name, std::string_view suffix = "");

/// The time of a kernel with three bounds, which overlap only in part.
double smooth_maximum(double first, double second, double third);

/// What a kernel does that makes one pass over its arrays.
struct StreamingWork {
  double bytes;
  /// Things that each cost a little besides their bytes, such as rows.
  double items;
  double blocks;
  /// The trips that a thread makes through its loop.
  double rounds;
};

/// Its time, by the costs `stem` + ".launch", ".byte", ".item", ".block", ".round" and ".wait".
std::function<double(const Card&)> streaming_estimate(CostName stem, const StreamingWork& work);

/// Registers built-in costs, each a line with a name and a positive number. Define one at namespace
/// scope, in the file that uses them.
struct AddCosts {
  explicit AddCosts(const char* text);
};

/// One way to serve a shape.
template <class Args>
struct Method {
  /// A variant's name, and then any settings after a '/'.
  std::string name;
  /// It must not call CUDA, and should take every constant from cost().
  std::function<double(const Card&)> microseconds;
  /// It may throw Unsupported.
  std::function<Launcher<Args>()> prepare;
};

template <class Args>
using Methods = std::vector<Method<Args>>;

/// The knob of `best` that names a method, in place of the quickest.
inline constexpr const char* kChoiceKnob = "choice";
inline constexpr const char* kQuickest = "quickest";

std::string wanted_method(const Setup& setup);

/// Calls `attempt` with the indices of `estimates`, the quickest first, until it does not throw
/// Unsupported. If it always does, the first refusal is passed on.
void try_quickest(const std::vector<MethodEstimate>& estimates, const Setup& setup,
                  FunctionRef<void(std::size_t)> attempt);

/// Prepares the quickest method that does not refuse. Its note names the variant, unless it has
/// one.
template <class Args>
Launcher<Args> quickest(const Methods<Args>& methods, const Setup& setup) {
  std::vector<MethodEstimate> estimates;
  estimates.reserve(methods.size());
  for (const Method<Args>& method : methods)
    estimates.push_back({method.name, method.microseconds});
  std::optional<Launcher<Args>> launcher;
  try_quickest(estimates, setup, [&](std::size_t i) {
    std::string& note = launcher.emplace(methods[i].prepare()).traits.note;
    if (note.empty()) note = methods[i].name.substr(0, methods[i].name.find('/'));
  });
  return launcher.value();
}

/// For a caller whose arrays are in host memory: whether the cores would be done before the bus had
/// even carried the arrays that are not fixed.
bool suits_cpu(const Call& shapes, double cpu_seconds);

/// Registers a variant that chooses.
template <class Args>
struct AddBest {
  /// The methods may refer to both arguments. The fixed inputs may have no data, and their
  /// estimates must not read it later.
  using ListMethods = Methods<Args> (*)(const Args& shapes, const Setup&);
  using Prepare = typename AddVariant<Args>::Prepare;

  /// `cpu_threads` serves the callers that suits_cpu() sends there, by `cpu_seconds`.
  AddBest(VariantInfo info, ListMethods methods, Prepare cpu_threads = nullptr,
          double (*cpu_seconds)(const Args&) = nullptr, const char* file = __builtin_FILE()) {
    info.knobs.push_back({kChoiceKnob, kQuickest, "the variant or method to use"});
    const auto prepare = [=](const Call& call, const Setup& setup) {
      const Args shapes = Args::bind(call);
      if (wanted_method(setup) == kQuickest && cpu_threads != nullptr && setup.host_to_host &&
          suits_cpu(call, cpu_seconds(shapes))) {
        return erased(cpu_threads(shapes, setup).on_cpu().noting("cpu_threads, on the CPU"));
      }
      return erased(quickest(methods(shapes, setup), setup));
    };
    const auto estimates = [=](const Call& call, const Card& card) {
      const auto held = std::make_shared<std::pair<Args, Setup>>(Args::bind(call), Setup{card});
      std::vector<MethodEstimate> all;
      for (const Method<Args>& method : methods(held->first, held->second)) {
        all.push_back(
            {method.name, [held, method](const Card& c) { return method.microseconds(c); }});
      }
      return all;
    };
    Variant variant{std::move(info), Args::problem, file, prepare, element_of<Args>(), estimates};
    if (cpu_threads != nullptr)
      variant.cpu_seconds = [=](const Call& call) { return cpu_seconds(Args::bind(call)); };
    add_variant(std::move(variant));
  }
};

}  // namespace ladder
