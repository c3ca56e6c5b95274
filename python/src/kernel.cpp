#include "kernel.hpp"

#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <bit>

#include "array.hpp"
#include "core/kernel_name.hpp"

namespace ladder::python {
namespace {

std::array<unsigned, 3> dimensions(nb::handle given) {
  std::vector<unsigned> parts(1);
  if ((!nb::try_cast(given, parts[0]) && !nb::try_cast(given, parts)) || parts.size() > 3)
    throw nb::type_error("a grid or block is a whole number, or up to three of them");
  parts.resize(3, 1);
  return {parts[0], parts[1], parts[2]};
}

template <class Integer>
std::optional<std::uint64_t> integer_bits(nb::handle argument, int bytes) {
  Integer value = 0;
  if (!nb::try_cast(argument, value) || nb::isinstance<nb::float_>(argument)) return {};
  const int spare = 64 - 8 * bytes;
  const auto bits = static_cast<std::uint64_t>(value);
  return static_cast<Integer>(bits << spare) >> spare == value ? std::optional(bits) : std::nullopt;
}

std::optional<std::uint64_t> address_of(nb::handle argument, const std::optional<Type>& element) {
  if (argument.is_none()) return 0;
  // NOLINTNEXTLINE(misc-const-correctness): try_cast sets it
  if (const SharedArray* own = nullptr; nb::try_cast(argument, own, false)) {
    if (!own->on_card || (element && own->array.type() != element)) return {};
    return reinterpret_cast<std::uint64_t>(own->array.data());
  }
  nb::ndarray<nb::ro, nb::device::cuda> array;
  if (!nb::try_cast(argument, array, false) || (element && array.dtype() != dlpack_type(*element)))
    return {};
  return reinterpret_cast<std::uint64_t>(array.data());
}

}  // namespace

Kernel::Kernel(const Module& module, std::shared_ptr<const LoadedKernel> loaded, Stream stream)
    : module_(&module), loaded_(std::move(loaded)), stream_(stream) {
  for (const std::string& text : parameter_types(module.signature_of(*loaded_))) {
    const std::string bare = text.substr(0, std::min(text.find(" const"), text.find('*')));
    const auto number = cpp_numbers().find(bare);
    const auto stars = std::ranges::count(text, '*');
    formals_.push_back({text, text.ends_with('*'),
                        number == cpp_numbers().end() || stars > 1
                            ? std::nullopt
                            : std::optional(number->second)});
  }
}

std::optional<std::uint64_t> Kernel::bits_of(nb::handle argument, const Formal& formal) {
  if (formal.is_pointer) return address_of(argument, formal.number);
  if (!formal.number) return {};
  const Type type = *formal.number;
  if (type.kind == 'i') return integer_bits<std::int64_t>(argument, type.bytes);
  if (type.kind == 'u' || type.kind == 'b')
    return integer_bits<std::uint64_t>(argument, type.bytes);
  double real = 0;
  if (type.bytes < 4 || !nb::try_cast(argument, real)) return {};
  return type.bytes == 8 ? std::bit_cast<std::uint64_t>(real)
                         : std::bit_cast<std::uint32_t>(static_cast<float>(real));
}

void Kernel::launch(nb::handle grid, nb::handle block, const nb::args& arguments,
                    unsigned shared_bytes, std::optional<std::uintptr_t> stream) const {
  if (arguments.size() != formals_.size()) {
    throw nb::type_error(
        fmt::format("the kernel takes {} arguments after its grid and block, not {}",
                    formals_.size(), arguments.size())
            .c_str());
  }
  // The hosts of CUDA are little-endian, so a narrow value lies at the start of its word.
  std::vector<std::uint64_t> words(formals_.size());
  std::vector<void*> addresses(formals_.size());
  for (std::size_t i = 0; i < formals_.size(); ++i) {
    const auto bits = bits_of(arguments[i], formals_[i]);
    if (!bits) {
      const nb::object dtype = nb::getattr(arguments[i], "dtype", nb::none());
      throw nb::type_error(
          fmt::format(
              "argument {} of the kernel is '{}', and cannot be {}", i + 1, formals_[i].text,
              dtype.is_none() ? nb::repr(arguments[i]).c_str()
                              : fmt::format("a {} of {}", nb::inst_name(arguments[i]).c_str(),
                                            nb::str(dtype).c_str()))
              .c_str());
    }
    addresses[i] = &(words[i] = *bits);
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has streams only as numbers
  const auto chosen = stream ? reinterpret_cast<Stream>(*stream) : stream_;
  module_->launch_kernel(
      *loaded_, {dimensions(grid), dimensions(block), shared_bytes, chosen, addresses.data()});
}

void bind_kernel(nb::module_& module) {
  nb::class_<Kernel>(module, "LoadedKernel", "A `ladder.Kernel`, compiled at a variant's knobs.")
      .def("__call__", &Kernel::launch, nb::arg("grid"), nb::arg("block"), nb::arg("arguments"),
           nb::arg("shared_bytes") = 0, nb::arg("stream") = nb::none());
}

}  // namespace ladder::python
