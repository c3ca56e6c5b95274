// The wire between the parent and a worker. The job is a CBOR file; the worker answers with lines
// of JSON on its standard output, each an object with one of these keys:
//
//   context   the machine                     planned   the rows of the next request, unmeasured
//   enter     the study's code starts         leave     it has returned
//   row       a finished row                  pace      how long a launch took
//   stage     what the worker is doing        finished  the request is done
//   ceiling   the rate of a tensor unit
//   next      it waits for a Proposal, or null, as a line on its standard input
//   attempt   how that one ended
//   failure   the worker is giving up         refused   the request is bad input
#pragma once

#include <string_view>

#include "results/json.hpp"
#include "worker/job.hpp"

namespace ladder {

/// Tells our lines from those of a profiler or sanitizer that shares the pipe.
inline constexpr std::string_view kMessagePrefix = "@ladder ";

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, problem, case_name, settings, files, seed, tentative,
                                   edge_case, only_files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Entry, variant, knobs, swept_knobs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Proposal, entry, fastest_us)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pace, cost, microseconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Effort, rounds, least_seconds, least_launches, sustained_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, task, requests, entries, swept_parameters, cold, warms_up,
                                   budget_seconds, effort, history, measured_units, invalid_draws)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, status, reason)

}  // namespace ladder
