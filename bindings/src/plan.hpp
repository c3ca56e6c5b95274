// What the five problems' plans share: choosing a processor, and the steps of a run.
#pragma once

#include <atomic>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ladder/choice.hpp"
#include "ladder/function_ref.hpp"
#include "ladder/kernels.h"
#include "ladder/problem.hpp"
#include "run_array.hpp"
#include "status.hpp"

namespace ladder::library {

/// Allows for 16-byte loads and tensor maps.
inline constexpr std::size_t kVectorAlignment = 16;

/// What the C interface adds to the declaration of an input.
struct InputOptions {
  /// As the C function names it, if that differs.
  const char* c_name = nullptr;
  /// For an input that declares several types.
  std::optional<Type> type = {};
  /// What the launchers need.
  std::size_t alignment = kVectorAlignment;
  /// For an optional input: whether runs bring it, if the description says so. If it does not, any
  /// run may pass NULL, which stands for `if_null` everywhere.
  std::optional<bool> present = {};
  float if_null = 0;
};

struct OutputOptions {
  std::size_t alignment = kVectorAlignment;
  /// A run may pass NULL to drop it.
  bool may_be_null = false;
};

}  // namespace ladder::library

/// The constructor of a problem's plan adds the declared arrays, and then calls prepare().
struct ladder_plan {
 public:
  virtual ~ladder_plan() = default;
  ladder_plan(const ladder_plan&) = delete;
  ladder_plan& operator=(const ladder_plan&) = delete;

  const std::string& summary() const { return summary_; }
  bool waits() const { return place_ != LADDER_DEVICE || launcher_waits_; }
  /// Null for a plan on the CPU.
  const std::shared_ptr<const ladder::library::Device>& device() const { return device_; }

 protected:
  ladder_plan(ladder_place place, ladder::Parameters parameters, std::vector<ladder::Input> inputs,
              std::vector<ladder::Output> outputs);

  /// A copy of an array that the plan is given, from host or device memory.
  ladder::Array copy_of(const void* given, const char* name, ladder::Type type,
                        ladder::Shape shape) const;
  /// Copies a fixed input into `instance_`. `type` is for one that declares several.
  void copy_input(const char* name, const void* given, std::optional<ladder::Type> type = {});

  /// `field` is where the launcher's arguments point to the declared array `name`. Those that are
  /// not fixed must be added in the order in which run() gets them.
  template <class T>
  void add_input(const char* name, const T*& field,
                 const ladder::library::InputOptions& options = {}) {
    link_input(name, &field, options);
  }
  template <class T>
  void add_output(const char* name, T*& field, const ladder::library::OutputOptions& options = {}) {
    link_output(name, &field, options);
  }

  void prepare();

  /// `check_host_inputs` throws for bad values in those inputs that are on_host().
  void run(std::initializer_list<const void*> pointers, ladder::Stream stream,
           ladder::FunctionRef<void()> check_host_inputs);
  bool on_host(std::size_t array) const { return arrays_[array].on_host(); }

  /// The parameters and the fixed inputs.
  ladder::Instance instance_;

 private:
  struct Fixed {
    const char* name;
    void* field;
    std::shared_ptr<std::byte> on_device = {};
  };

  /// As `best` would decide. Asking first spares a caller with host arrays the start of CUDA.
  virtual bool is_quicker_on_cpu(const ladder::Call& shapes) const = 0;
  /// Prepares `best`, or `cpu_threads` if the setup has no card.
  virtual ladder::LaunchTraits make_launcher(const ladder::Call& shapes,
                                             const ladder::Setup& setup) = 0;
  virtual void launch(ladder::Stream stream) = 0;

  void link_input(const char* name, void* field, const ladder::library::InputOptions& options);
  void link_output(const char* name, void* field, const ladder::library::OutputOptions& options);
  ladder::Call shapes() const;
  void prepare_on_cpu();
  void prepare_on_gpu();
  void require_capturable(ladder::Stream stream, bool has_host_arrays) const;

  ladder_place place_;
  /// The problem's declaration.
  std::vector<ladder::Input> inputs_;
  std::vector<ladder::Output> outputs_;
  std::shared_ptr<const ladder::library::Device> device_;
  std::vector<Fixed> fixed_;
  std::vector<ladder::library::RunArray> arrays_;
  /// Made by the first run, when a caller who has device pointers is sure to have loaded CUDA.
  std::optional<ladder::library::Locator> locator_;
  bool launcher_waits_ = false;
  std::string summary_;
  std::atomic_flag running_;
};

namespace ladder::library {

/// `methods`, `cpu_threads` and `cpu_seconds` are found in the namespace of `Args`.
template <class Args>
class Plan : public ladder_plan {
 public:
  static constexpr auto problem = Args::problem;

  const Args& args() const { return args_; }

 protected:
  using ladder_plan::ladder_plan;

  Args args_{};

 private:
  bool is_quicker_on_cpu(const Call& shapes) const override {
    return suits_cpu(shapes, cpu_seconds(Args::bind(shapes)));
  }

  LaunchTraits make_launcher(const Call& shapes, const Setup& setup) override {
    launcher_.reset();
    args_ = Args::bind(shapes);
    if constexpr (kWithCuda) {
      if (!setup.card.name.empty())
        return launcher_.emplace(quickest(methods(args_, setup), setup)).traits;
    }
    return launcher_.emplace(cpu_threads(args_, setup)).traits;
  }

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): prepare() has made it, or thrown
  void launch(Stream stream) override { (*launcher_)(args_, stream); }

  std::optional<Launcher<Args>> launcher_;
};

template <class ProblemPlan, class Description, class... Fixed>
ladder_status make_plan(ladder_plan** plan, ladder_place place, const Description* problem,
                        Fixed... fixed) noexcept {
  return guarded([&] {
    require_pointer(plan, "plan");
    *plan = nullptr;
    require_pointer(problem, "problem");
    *plan = std::make_unique<ProblemPlan>(place, *problem, fixed...).release();
  });
}

template <class ProblemPlan, class... Arguments>
ladder_status run_plan(ladder_plan* plan, Arguments... arguments) noexcept {
  return guarded([&] {
    require_pointer(plan, "plan");
    auto* const typed = dynamic_cast<ProblemPlan*>(plan);
    if (typed == nullptr)
      throw InputError(std::string("the plan is not for ") + ProblemPlan::problem);
    typed->run(arguments...);
  });
}

}  // namespace ladder::library
