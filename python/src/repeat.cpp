// The path of a call of ladder.kernels, once ladder/_plans.py has checked arrays like its own. In
// Python it takes about as long as launching a kernel does.
#include "repeat.hpp"

#include <nanobind/stl/vector.h>

#include <array>
#include <thread>
#include <vector>

namespace ladder::python {
namespace {

namespace nb = nanobind;

class Repeat {
 public:
  /// `run` takes the addresses of the inputs, any numbers, those of the outputs, and the stream.
  /// `probes` are the functions of an array that say all about its layout, and `allocators` make
  /// the outputs.
  Repeat(nb::object run, const nb::tuple& inputs, std::vector<nb::object> probes,
         nb::object address, nb::object current_stream, std::vector<nb::object> allocators)
      : run_(std::move(run)),
        address_(std::move(address)),
        current_stream_(std::move(current_stream)),
        stream_(current_stream_()),
        probes_(std::move(probes)),
        allocators_(std::move(allocators)) {
    for (const nb::handle input : inputs) layouts_.push_back(layout_of(input));
    out_layout_ = layout_of(allocators_.front()());
  }

  /// For the inputs and then the numbers. None, unless they are laid out as the first were, on the
  /// same stream and thread. Otherwise its only output, or a tuple of both.
  nb::object operator()(nb::handle out, const nb::args& given) const {
    if (!fits(given) || !(out.is_none() || has_layout(out, out_layout_))) return nb::none();
    std::array<nb::object, kMostArguments> arguments;
    std::size_t count = 0;
    for (const nb::handle one : given) {
      arguments.at(count) = count >= layouts_.size() ? nb::borrow(one)
                            : one.is_none()          ? nb::int_(0)
                                                     : address_(one);
      ++count;
    }
    const nb::object main = out.is_none() ? allocators_.front()() : nb::borrow(out);
    const nb::object second = allocators_.size() > 1 ? allocators_.back()() : nb::object();
    arguments.at(count++) = address_(main);
    if (second.is_valid()) arguments.at(count++) = address_(second);
    arguments.at(count++) = stream_;
    std::array<PyObject*, kMostArguments> pointers{};
    for (std::size_t i = 0; i < count; ++i) pointers[i] = arguments[i].ptr();
    if (!nb::steal(PyObject_Vectorcall(run_.ptr(), pointers.data(), count, nullptr)).is_valid())
      throw nb::python_error();
    return second.is_valid() ? nb::make_tuple(main, second) : main;
  }

  bool fits(const nb::args& given) const {
    for (std::size_t i = 0; i < layouts_.size(); ++i) {
      if (!has_layout(given[i], layouts_[i])) return false;
    }
    return thread_ == std::this_thread::get_id() && current_stream_().equal(stream_);
  }

 private:
  static constexpr std::size_t kMostArguments = 8;

  /// An array's type, and what each probe gives for it.
  using Layout = std::vector<nb::object>;

  Layout layout_of(nb::handle array) const {
    Layout layout = {nb::borrow(array.type())};
    if (array.is_none()) return layout;
    for (const nb::object& probe : probes_) layout.push_back(probe(array));
    return layout;
  }

  bool has_layout(nb::handle array, const Layout& layout) const {
    if (!array.type().is(layout.front())) return false;
    for (std::size_t i = 1; i < layout.size(); ++i) {
      const nb::object found = probes_[i - 1](array);
      if (!found.is(layout[i]) && !found.equal(layout[i])) return false;
    }
    return true;
  }

  nb::object run_, address_, current_stream_, stream_;
  std::vector<nb::object> probes_, allocators_;
  std::vector<Layout> layouts_;
  Layout out_layout_;
  std::thread::id thread_ = std::this_thread::get_id();
};

}  // namespace

void bind_repeat(nb::module_& module) {
  nb::class_<Repeat>(module, "Repeat")
      .def(nb::init<nb::object, nb::tuple, std::vector<nb::object>, nb::object, nb::object,
                    std::vector<nb::object>>())
      .def("fits", &Repeat::fits)
      .def("__call__", &Repeat::operator(), nb::arg("out").none(), nb::arg("given"));
}

}  // namespace ladder::python
