// The check proves itself before it is trusted: it must be able to fail.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "check/draw.hpp"
#include "ladder/errors.hpp"
#include "ladder/function_ref.hpp"

namespace ladder {

/// The check would pass a variant that does no work.
struct WeakCheck : InputError {
  using InputError::InputError;
};

using MakeInputs = FunctionRef<std::optional<Redraw>()>;

/// New draw `number`, from `inputs` and with its answers, or nothing if the problem does not take
/// it.
using DrawMaker = std::function<std::optional<Draw>(int number, MakeInputs inputs)>;

/// Why the check is no use on this draw, if it accepts zeros or a poison in place of the answers.
std::optional<std::string> accepted_blank(const Problem& problem, const Draw& draw);

/// `timed`, and after it the usual new draws. Unless the request is an edge case, it adds more
/// until the check rejects each of the timed answers on some draw, and throws WeakCheck if it never
/// does.
std::vector<Draw> with_new_draws(const Problem& problem, const Request& request, Draw timed,
                                 const DrawMaker& make);

}  // namespace ladder
