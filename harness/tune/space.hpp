#pragma once

#include <optional>

#include "core/instance.hpp"
#include "ladder/variant.hpp"
#include "tune/grid.hpp"

namespace ladder {

/// The settings of a variant's knobs that can be tried. Each knob with values is an axis, and the
/// variant's `tunings` are one more.
class Space {
 public:
  using Index = ChoiceGrid::Index;

  /// The knobs in `held` stay as they are. Those in `lists` take those values, as "1:2:4". Throws
  /// InputError for a value that is not valid, and for a space too large to number.
  Space(const VariantInfo& info, const Settings& held, const Settings& lists = {});

  const ChoiceGrid& grid() const { return grid_; }
  bool has_axes() const { return !axes_.empty(); }

  /// These three know only the knobs that vary.
  Parameters knobs_at(Index index) const;
  const Parameters& defaults() const { return defaults_; }
  std::optional<Index> index_of(const Parameters& knobs) const;

  /// With the knobs that do not vary, too.
  Parameters all_knobs(const Parameters& knobs) const { return fixed_.with(knobs); }

  /// Whether a setting meets the variant's constraint on a problem with these parameters.
  std::function<bool(Index)> constraint_on(const Parameters& parameters) const;

 private:
  /// Each choice sets the same knobs.
  using Axis = std::vector<Parameters>;

  void add_axis(const Axis& choices);

  const VariantInfo* info_;
  Parameters fixed_;
  Parameters defaults_;
  std::vector<Axis> axes_;
  ChoiceGrid grid_;
};

}  // namespace ladder
