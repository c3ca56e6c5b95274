// Puts the shards of a run together again.
#pragma once

#include <string>
#include <vector>

#include "report/ladders.hpp"

namespace ladder {

/// Puts each run's shards in order, and returns sentences on any that are missing or unfinished.
/// Throws InputError for a shard given twice, and for different runs of a case on one kind of card.
std::vector<std::string> gather_shards(std::vector<Source>& sources);

/// Whether both are shards, and of one run.
bool of_one_run(const Context& a, const Context& b);

}  // namespace ladder
