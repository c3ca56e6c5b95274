// A variant: how it describes itself, its two phases and its registration. A file of variants
// needs no other header, and compiles sooner with this one than with ladder.hpp.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "ladder/call.hpp"
#include "ladder/errors.hpp"
#include "ladder/flops.hpp"
#include "ladder/parameters.hpp"
#include "ladder/stream.hpp"

#ifdef __CUDACC__
#include "ladder/cuda.cuh"
#endif

namespace ladder {

struct Costs;
class LoadedKernel;

struct Card {
  std::string name;
  /// 90 for sm_90.
  int capability = 0;
  int multiprocessors = 0;
  std::size_t l2_bytes = 0;
  /// The most that a block can opt in to.
  std::size_t shared_bytes_per_block = 0;
  std::size_t memory_bytes = 0;
  /// What `ladder refit` has fitted for it, if anything: see ladder/choice.hpp.
  std::shared_ptr<const Costs> costs = {};
};

/// What the prepare phase knows besides the problem's arguments.
struct Setup {
  /// Unnamed where there is no GPU.
  Card card = {};
  /// The variant's own launch parameters, after --set and --sweep.
  Parameters knobs = {};
  /// The caller waits on host memory: `solve`, or a case on the total clock.
  bool host_to_host = false;
  /// Set only by `solve`. A long launch may report the fraction that it has done.
  std::function<void(double)> progress = {};
  /// Each of VariantInfo::kernels at these knobs, by KernelSource::built.
  std::map<const void*, std::shared_ptr<const LoadedKernel>> kernels = {};
  /// The stream that its launches will get.
  Stream stream = nullptr;
};

enum class Place {
  /// The views point to device memory.
  gpu,
  /// The views point to pageable host memory, and the variant does its own copies.
  gpu_from_host,
  /// The views point to host memory, and no GPU is needed.
  cpu,
};

enum class Kind {
  step,
  /// Someone else's library.
  peer,
  /// Known to be wrong but worth timing. It enters no speedup and does not fail the run.
  demonstration,
  /// No row at all, but a fast source of the answers: see AddOracle.
  oracle,
};

/// What a variant rounds its operands to, if that is narrower than the problem's types.
enum class Precision { full, fp32, tf32, fp16, bf16, fp8 };

/// What a variant asks of an integer parameter, or of each part of a triple.
struct Need {
  std::string parameter;
  std::int64_t multiple_of = 1;
  std::int64_t minimum = 0;
  std::int64_t maximum = INT64_MAX;

  bool operator==(const Need&) const = default;
};

/// A kernel that is compiled for each setting of its knobs. Make one as a Tunable, in
/// ladder/tunable.cuh.
struct KernelSource {
  /// Holds device code alone. It is found as an #include in the variant's own file would find it.
  std::string file;
  /// With the names of knobs for template arguments, as in "tiles<float, rows, depth>".
  std::string name;
  /// The knobs that are macros.
  std::vector<std::string> macros;
  /// The kernel that nvcc compiled, and a mangled name that shows its template arguments. Without a
  /// name there is no such kernel, and `built` only tells it from others.
  const void* built = nullptr;
  std::string built_name;
};

/// Throws InputError unless the variant lists `source`.
std::shared_ptr<const LoadedKernel> loaded_kernel(const Setup& setup, const KernelSource& source);

struct VariantInfo {
  std::string name;
  /// The variant that this one changes; empty for the foot of a ladder.
  std::string parent = {};
  /// The one thing that it changes, in a line.
  std::string change = {};
  std::vector<std::string> techniques = {};
  Place place = Place::gpu;
  Kind kind = Kind::step;
  /// It may be the fastest on some shape, so `ladder survey` times it beside `best`.
  bool contender = false;
  /// Settings that --set, --sweep and `ladder tune` can change; read them from Setup::knobs.
  std::vector<Parameter> knobs = {};
  /// Its own arithmetic, for its share of the card's ceiling.
  std::function<Flops(const Parameters&)> flops = {};
  /// What its time is proportional to, if that is not the problem's work. The budget scales by it.
  std::function<double(const Parameters&)> cost = {};
  /// Values to try for knobs that go together, in place of every combination of their own.
  std::vector<Parameters> tunings = {};
  /// Other shapes are skipped, and `ladder check` finds shapes that fit.
  std::vector<Need> needs = {};
  /// The other files that hold its code, as paths from the folder of the file that registers it.
  std::vector<std::string> sources = {};
  /// It is checked at this precision, and marked with it and with its error in every table.
  Precision precision = Precision::full;
  /// Its prepare phase gets the very arrays that its launches will, as a library's plan may want.
  /// Only the fixed inputs keep the values that it sees there.
  bool plans_on_arrays = false;
  /// Whether a setting is valid. It sees the knobs and the problem's parameters.
  std::function<bool(const Parameters&)> constraint = {};
  /// The kernels that some of the knobs are compiled into.
  std::vector<KernelSource> kernels = {};
};

/// What a prepare phase may decide about its launch.
struct LaunchTraits {
  /// Shown in the table, such as the variant that `best` picked.
  std::string note;
  /// Overrides VariantInfo::place.
  std::optional<Place> place;
  /// The outputs are complete on return, so it is timed and checked without a device sync.
  bool returns_when_done = false;
  /// A recorded CUDA graph is timed in place of the variant's own code. Tables say so.
  bool replayed = false;
  /// What it runs on besides this program, with versions, for the methods paragraph.
  std::vector<std::string> software = {};
};

/// The timed phase. Made from any callable (const Args&, Stream), which may own move-only buffers.
template <class Args>
class Launcher {
 public:
  template <class Launch, class = std::enable_if_t<!std::is_same_v<Launch, Launcher>>>
  Launcher(Launch launch)  // NOLINT(google-explicit-constructor): prepare returns a lambda
      : launch_([owner = std::make_shared<Launch>(std::move(launch))](
                    const Args& args, Stream stream) { (*owner)(args, stream); }) {}

  void operator()(const Args& args, Stream stream) const { launch_(args, stream); }

  Launcher noting(const std::string& note) const {
    Launcher noted = *this;
    noted.traits.note = note;
    return noted;
  }

  /// For a GPU variant that hands a shape to the cores: the views then point to host memory.
  Launcher on_cpu() const {
    Launcher moved = *this;
    moved.traits.place = Place::cpu;
    return moved;
  }

  LaunchTraits traits;

 private:
  std::function<void(const Args&, Stream)> launch_;
};

/// A Launcher with its argument type erased.
struct Prepared {
  std::function<std::function<void(Stream)>(const Call&)> bind;
  LaunchTraits traits;

  /// Takes an output, by name, that a launch has left in memory of its own.
  using Deliver = std::function<void(const std::string& output, void* data)>;
  /// For a variant in another language. They run around each launch, outside the timing, and the
  /// second once the device is idle.
  std::function<void()> before_launch = {};
  std::function<void(const Deliver&)> after_launch = {};
};

template <class Args>
Prepared erased(const Launcher<Args>& launcher) {
  const auto bind = [launcher](const Call& call) -> std::function<void(Stream)> {
    return [launcher, args = Args::bind(call)](Stream stream) { launcher(args, stream); };
  };
  return {bind, launcher.traits};
}

template <class Args>
std::optional<Type> element_of() {
  if constexpr (requires { typename Args::Element; }) {
    return type_of<typename Args::Element>;
  } else {
    return {};
  }
}

/// A Method of ladder/choice.hpp, without its prepare phase.
struct MethodEstimate {
  std::string name;
  std::function<double(const Card&)> microseconds;
};

struct Variant {
  VariantInfo info;
  std::string problem;
  /// As the compiler was given it. Variants are listed in the order of their files' names.
  std::string file;
  std::function<Prepared(const Call&, const Setup&)> prepare;
  /// The one of its problem's types that it is for; none if it is for all.
  std::optional<Type> element = {};
  /// Only for a variant that chooses among methods. The call needs no data.
  std::function<std::vector<MethodEstimate>(const Call&, const Card&)> estimates = {};
  /// Only for one that may choose the CPU: what that would take.
  std::function<double(const Call&)> cpu_seconds = {};
};

void add_variant(Variant variant);

/// Registers a variant: define one at namespace scope. `Args` is the problem's argument struct,
/// with `static constexpr auto problem = "name"` and `static Args bind(const Call&)`. If the
/// problem has several types, `using Element = T` in it says which this is.
template <class Args>
struct AddVariant {
  /// In `shapes` every view has its size, but only fixed inputs have data, in host memory.
  using Prepare = Launcher<Args> (*)(const Args& shapes, const Setup&);
  using Launch = void (*)(const Args&, Stream);

  AddVariant(VariantInfo info, Prepare prepare, const char* file = __builtin_FILE()) {
    add(std::move(info), prepare, file);
  }

  /// For a variant with nothing to prepare.
  AddVariant(VariantInfo info, Launch launch, const char* file = __builtin_FILE()) {
    add(std::move(info), launch, file);
  }

  /// Either of the two as a lambda, which may capture.
  template <class Lambda, class = std::enable_if_t<std::is_class_v<Lambda>>>
  AddVariant(VariantInfo info, Lambda lambda, const char* file = __builtin_FILE()) {
    add(std::move(info), std::move(lambda), file);
  }

 private:
  template <class Function>
  static void add(VariantInfo info, Function function, const char* file) {
    const auto prepare = [function = std::move(function)](const Call& call,
                                                          [[maybe_unused]] const Setup& setup) {
      // A wrong array type shows here, not in a launch.
      [[maybe_unused]] const Args shapes = Args::bind(call);
      if constexpr (std::is_invocable_v<Function, const Args&, const Setup&>) {
        return erased<Args>(function(shapes, setup));
      } else {
        return erased<Args>(function);
      }
    };
    add_variant({std::move(info), Args::problem, file, prepare, element_of<Args>()});
  }
};

/// Registers GPU code, such as a library call, whose outputs are the answers where the problem's
/// `reference_at` would be slow. It is held to that reference on sampled outputs, and gets no row.
template <class Args>
struct AddOracle {
  template <class LaunchOrPrepare>
  explicit AddOracle(LaunchOrPrepare function) {
    AddVariant<Args>(VariantInfo{.name = "oracle", .kind = Kind::oracle}, function);
  }
};

/// An NVTX range in the domain "ladder", for naming the phases of a launch.
class Range {
 public:
  explicit Range(const char* name);
  ~Range();
  Range(const Range&) = delete;
  Range& operator=(const Range&) = delete;
};

}  // namespace ladder
