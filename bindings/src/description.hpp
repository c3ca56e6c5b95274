// Between a description's fields and the problem's parameters of the same names.
#pragma once

#include <variant>
#include <vector>

#include "ladder/parameters.hpp"
#include "status.hpp"

namespace ladder::library {

/// A field of a description. A pointer to a triple points to its x.
struct Field {
  const char* name;
  /// An int counts the parameter's choices.
  std::variant<std::int64_t*, double*, int*> place;
  /// It has no default.
  bool is_size = false;
};

inline Field size_field(const char* name, std::int64_t* place) { return {name, place, true}; }

void write_defaults(const std::vector<Field>& fields, const std::vector<Parameter>& declared);

/// Throws InputError for a value that the command line would refuse too.
Parameters read_fields(const std::vector<Field>& fields, const std::vector<Parameter>& declared);

/// A problem's fields, and its declared parameters.
template <class Description>
struct FieldMap {
  std::vector<Field> (*fields)(Description&);
  std::vector<Parameter> (*declared)();

  /// Out of memory, it leaves zeros, which no plan accepts.
  Description defaults() const noexcept {
    Description description{};
    guarded([&] { write_defaults(fields(description), declared()); });
    return description;
  }

  Parameters read(Description description) const {
    return read_fields(fields(description), declared());
  }
};

}  // namespace ladder::library
