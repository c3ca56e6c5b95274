#include "array.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "core/text.hpp"

namespace ladder::python {
namespace {

constexpr Type kNumberTypes[] = {{'b', 1}, {'i', 1},  {'i', 2}, {'i', 4}, {'i', 8}, {'u', 1},
                                 {'u', 2}, {'u', 4},  {'u', 8}, {'f', 2}, {'f', 4}, {'f', 8},
                                 {'c', 8}, {'c', 16}, {'E', 2}, {'4', 1}, {'5', 1}};

int device_of(const SharedArray& shared) {
  return shared.on_card ? nb::device::cuda::value : nb::device::cpu::value;
}

/// With `as_bytes`, each element becomes a last axis of bytes.
template <class Framework>
nb::ndarray<Framework> exported(nb::handle self, bool as_bytes) {
  const auto& shared = nb::cast<const SharedArray&>(self);
  const Array& array = shared.array;
  std::vector<std::size_t> shape(array.shape().begin(), array.shape().end());
  if (as_bytes) shape.push_back(array.type().bytes);
  const Type type = as_bytes ? type_of<std::uint8_t> : array.type();
  // A worker sees only its own card, which is thus number 0.
  return {array.data(), shape.size(),      shape.data(),      self,
          nullptr,      dlpack_type(type), device_of(shared), 0};
}

std::vector<std::pair<std::string, int>> fields_by_offset(const SharedArray& shared) {
  const Type type = shared.array.type();
  std::vector<std::pair<std::string, int>> fields;
  for (const Field& field : View<const Field>{type.fields, type.field_count})
    fields.emplace_back(field.type.name(), field.offset);
  return fields;
}

}  // namespace

SharedArray borrowed(Type type, Shape shape, void* data, bool on_card) {
  return {Array::over(type, std::move(shape),
                      {std::shared_ptr<std::byte>(), static_cast<std::byte*>(data)}),
          on_card};
}

Type type_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Type type : kNumberTypes) {
    if (names.emplace_back(type.name()) == name) return type;
  }
  throw unknown_name("type", name, names);
}

nb::dlpack::dtype dlpack_type(Type type) {
  // DLPack numbers its kinds in this order; the dots are those that Ladder lacks.
  constexpr std::string_view kKinds = "iuf.Ecb...4.5";
  return {static_cast<std::uint8_t>(kKinds.find(type.kind)),
          static_cast<std::uint8_t>(8 * type.bytes), 1};
}

void bind_array(nb::module_& module) {
  nb::class_<SharedArray>(module, "Array",
                          "One of the harness's arrays, for any library that has DLPack.")
      .def_static("at",
                  [](std::uintptr_t address, const std::string& type, Shape shape, bool on_card) {
                    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has addresses only as
                    // numbers
                    return borrowed(type_named(type), std::move(shape),
                                    reinterpret_cast<void*>(address), on_card);
                  })
      .def_prop_ro("dtype", [](const SharedArray& self) { return self.array.type().name(); })
      .def_prop_ro("itemsize", [](const SharedArray& self) { return self.array.type().bytes; })
      .def_prop_ro("fields", fields_by_offset)
      .def_prop_ro("size", [](const SharedArray& self) { return self.array.size(); })
      .def_prop_ro("shape",
                   [](const SharedArray& self) { return nb::tuple(nb::cast(self.array.shape())); })
      .def_prop_ro("address",
                   [](const SharedArray& self) {
                     return reinterpret_cast<std::uintptr_t>(self.array.data());
                   })
      .def_ro("on_card", &SharedArray::on_card)
      .def("as_bytes", [](nb::handle self) { return exported<nb::numpy>(self, true); })
      .def("__dlpack_device__",
           [](const SharedArray& self) { return std::pair(device_of(self), 0); })
      .def("__dlpack__", [](nb::handle self, const nb::kwargs&) {
        const bool is_struct = nb::cast<const SharedArray&>(self).array.type().kind == 'V';
        return nb::cast(exported<nb::array_api>(self, is_struct)).attr("__dlpack__")();
      });
}

}  // namespace ladder::python
