// Splits a run by problem and case, so that each part can have a card to itself.
#pragma once

#include <vector>

#include "cli/selection.hpp"

namespace ladder {

/// Only its index and count. Throws InputError unless `which` is "i/n".
Shard parse_shard(const std::string& which);

/// Every shard of a run works out the same split.
Shard plan_shard(const std::string& which, const std::vector<Selection>& selections,
                 double budget_seconds);

/// "problem/case", and its type if the problem has several.
std::string case_of(const Point& point);

bool belongs_to(const Shard& shard, const Point& point);

/// The shard's own points, and before them the smaller cases of their problems: the budget goes by
/// those.
std::vector<Selection> needed_by(const Shard& shard, std::vector<Selection> selections);

}  // namespace ladder
