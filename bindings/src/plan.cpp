#include "plan.hpp"

#include <algorithm>

#include "core/memory.hpp"
#include "core/shapes.hpp"
#include "core/text.hpp"

using namespace ladder;
using namespace ladder::library;

namespace {

/// A plan has one workspace, so a second run must not start while the first is being enqueued.
class RunGuard {
 public:
  explicit RunGuard(std::atomic_flag& running) : running_(running) {
    if (running.test_and_set(std::memory_order_acquire)) {
      throw InputError("another thread is running this plan; give each thread its own");
    }
  }
  ~RunGuard() { running_.clear(std::memory_order_release); }
  RunGuard(const RunGuard&) = delete;
  RunGuard& operator=(const RunGuard&) = delete;

 private:
  std::atomic_flag& running_;
};

}  // namespace

ladder_plan::ladder_plan(ladder_place place, Parameters parameters, std::vector<Input> inputs,
                         std::vector<Output> outputs)
    : instance_{.parameters = std::move(parameters)},
      place_(place),
      inputs_(std::move(inputs)),
      outputs_(std::move(outputs)) {
  if (place < LADDER_HOST || place > LADDER_HOST_ON_GPU) {
    throw InputError(std::to_string(place) + " is not a ladder_place");
  }
}

Array ladder_plan::copy_of(const void* given, const char* name, Type type, Shape shape) const {
  require_pointer(given, name);
  Array copy(type, std::move(shape));
  if (Locator()(given).kind == Location::device) {
    const std::shared_ptr<const Device> device = open_device();
    device->enqueue_copy(copy.data(), given, copy.bytes(), nullptr);
    device->wait_for(nullptr);
  } else {
    host_memory().copy(copy.data(), given, copy.bytes());
  }
  return copy;
}

void ladder_plan::copy_input(const char* name, const void* given, std::optional<Type> type) {
  const Input& input = named(inputs_, name, "input");
  instance_.inputs[name] = copy_of(given, name, type.value_or(input.types.front()),
                                   resolve(input.shape, instance_.parameters));
}

void ladder_plan::link_input(const char* name, void* field, const InputOptions& options) {
  const Input& input = named(inputs_, name, "input");
  if (input.fixed) return fixed_.push_back({name, field});
  ArraySpec spec{.declared_name = name,
                 .name = options.c_name != nullptr ? options.c_name : name,
                 .type = options.type.value_or(input.types.front()),
                 .shape = resolve(input.shape, instance_.parameters),
                 .alignment = options.alignment,
                 .planned = options.present.value_or(true)};
  if (input.optional && !options.present.has_value()) spec.if_null = options.if_null;
  arrays_.emplace_back(std::move(spec), false, field);
}

void ladder_plan::link_output(const char* name, void* field, const OutputOptions& options) {
  const Output& output = named(outputs_, name, "output");
  ArraySpec spec{.declared_name = name,
                 .name = name,
                 .type = output.type,
                 .shape = resolve(output.shape, instance_.parameters),
                 .alignment = options.alignment};
  if (options.may_be_null) spec.if_null = 0;
  arrays_.emplace_back(std::move(spec), true, field);
}

void ladder_plan::prepare() {
  if (place_ == LADDER_HOST_ON_CPU) return prepare_on_cpu();
  if (place_ != LADDER_HOST) return prepare_on_gpu();
  if (is_quicker_on_cpu(shapes())) return prepare_on_cpu();
  try {
    prepare_on_gpu();
  } catch (const NoGpu&) {
    prepare_on_cpu();
  } catch (const Unsupported&) {
    prepare_on_cpu();
  }
}

Call ladder_plan::shapes() const {
  Call call{.parameters = instance_.parameters};
  // An input that the C function does not take stays absent.
  for (const Input& input : inputs_) {
    call.inputs[input.name] = {.type = input.types.front(), .present = false};
  }
  for (const auto& [name, array] : instance_.inputs) {
    call.inputs[name] = {array.type(), array.size(), array.data()};
  }
  for (const RunArray& array : arrays_) {
    const ArraySpec& spec = array.spec();
    auto& slots = array.is_output() ? call.outputs : call.inputs;
    slots[spec.declared_name] = {.type = spec.type, .size = array.size(), .present = spec.planned};
  }
  return call;
}

void ladder_plan::prepare_on_cpu() {
  device_.reset();
  make_launcher(shapes(), {});
  summary_ = "CPU: cpu_threads";
}

void ladder_plan::prepare_on_gpu() {
  device_ = open_device();
  const LaunchTraits traits = make_launcher(shapes(), {.card = device_->card()});

  // These become the plan's only once all fit, so that a fall back to the CPU keeps none of them.
  std::vector<Fixed> fixed = fixed_;
  std::vector<RunArray> arrays = arrays_;
  for (Fixed& input : fixed) {
    const Array& array = instance_.inputs.at(input.name);
    input.on_device = device_->allocate(array.bytes());
    device_->enqueue_copy(input.on_device.get(), array.data(), array.bytes(), nullptr);
    set_pointer(input.field, input.on_device.get());
  }
  for (RunArray& array : arrays) {
    const bool may_be_dropped = array.is_output() && array.spec().if_null;
    if (place_ != LADDER_DEVICE || may_be_dropped) array.allocate(device_.get());
  }
  device_->check_launches();
  // Not for the whole device, which would fail while another thread captures a graph.
  device_->wait_for(nullptr);

  fixed_ = std::move(fixed);
  arrays_ = std::move(arrays);
  launcher_waits_ = traits.returns_when_done;
  summary_ = device_->card().name + ": " + traits.note;
}

void ladder_plan::require_capturable(Stream stream, bool has_host_arrays) const {
  const char* const obstacle = launcher_waits_   ? "this plan waits for its own results"
                               : has_host_arrays ? "a run on host arrays waits for its copies"
                               : !std::ranges::all_of(arrays_, &RunArray::ready)
                                   ? "this run needs a new buffer; run it once before the capture"
                                   : nullptr;
  if (obstacle == nullptr || !device_->captures(stream)) return;
  throw Unsupported(std::string("the stream is being captured, but ") + obstacle);
}

void ladder_plan::run(std::initializer_list<const void*> pointers, Stream stream,
                      FunctionRef<void()> check_host_inputs) {
  const RunGuard run_guard(running_);
  const Device* const device = device_.get();
  const ContextGuard context(device);
  const Locator& locate = locator_ ? *locator_ : locator_.emplace();
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    arrays_[i].accept(std::data(pointers)[i], locate, device, place_ == LADDER_DEVICE);
  }
  for (RunArray& array : arrays_) {
    for (const RunArray& other : arrays_) array.avoid_overlap(other);
  }
  const bool has_host_arrays = std::ranges::any_of(arrays_, &RunArray::on_host);
  if (device != nullptr) require_capturable(stream, has_host_arrays);
  check_host_inputs();

  for (RunArray& array : arrays_) array.before_launch(device, stream);
  launch(stream);
  if (device != nullptr) device->check_launches();
  bool must_wait = has_host_arrays;
  for (RunArray& array : arrays_) {
    array.after_launch(device, stream);
    must_wait |= launcher_waits_ && array.copies_back();
  }
  if (device != nullptr && must_wait) device->wait_for(stream);
}

const char* ladder_summary(const ladder_plan* plan) {
  return plan == nullptr ? "" : plan->summary().c_str();
}

int ladder_waits(const ladder_plan* plan) { return plan != nullptr && plan->waits() ? 1 : 0; }

void ladder_destroy(ladder_plan* plan) {
  if (plan == nullptr) return;
  const std::shared_ptr<const Device> device = plan->device();
  const ContextGuard context(device.get());
  delete plan;
}
