// New inputs of an instance's shapes, on which a variant cannot live off its earlier launches.
#pragma once

#include <optional>
#include <string>

#include "core/instance.hpp"

namespace ladder {

struct Redraw {
  Instance instance;
  /// How it differs, to follow "on new inputs" in a message.
  std::string description = {};
  /// Its floats all have one sign, so that the rounding errors of a sum need not cancel.
  bool one_signed = false;
  /// Its values go beyond those of the timed inputs.
  bool wide = false;
  /// Its last values stand out, so that some answers are made of larger terms than the rest.
  bool uneven = false;
  bool is_probe = false;
};

/// The new draws that every variant gets; 0 if no input can change.
int usual_redraws(const Problem& problem, const Request& request, const Instance& timed);

/// The inputs that the request would have with another seed, if that changes them and leaves what a
/// variant was prepared for.
std::optional<Instance> reseeded(const Problem& problem, const Request& request,
                                 const Instance& timed, int number);

/// From this number on, a draw may also reorder inputs that Ladder did not make. That could break
/// their rules, so it is the last resort for an answer that nothing else changes.
inline constexpr int kFirstBoldRedraw = 100;

/// The timed inputs but for three elements of each, which come from `other`. A cache that only
/// samples its inputs will overlook them.
Redraw nudged(const Problem& problem, const Instance& timed, const Instance& other);
inline constexpr int kNudgedRedraw = 200;

/// From this number on, a draw is a probe: it has its outliers in ever other places.
inline constexpr int kFirstProbe = 300;

/// How many of those the problem can use. With few outputs, such as one maximum, a variant can pass
/// over much of its input and still be right on most draws.
int useful_probes(const Problem& problem, const Request& request, const Instance& timed);

/// New draw `number`, from 0. Those past the usual ones are like the timed inputs. Nothing if the
/// draw changes what a variant was prepared for.
std::optional<Redraw> redraw(const Problem& problem, const Request& request, const Instance& timed,
                             int number);

}  // namespace ladder
