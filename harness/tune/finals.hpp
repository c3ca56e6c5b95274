// The fastest settings of a search, timed again side by side and checked on new inputs.
#pragma once

#include "tune/study.hpp"
#include "worker/supervisor.hpp"

namespace ladder {

/// The settings that do well on all the cases like this study's that have been searched so far,
/// and have failed on none.
std::vector<Parameters> all_rounders(const Study& study, const std::vector<Study>& studies);

/// A rough guess at how long run_finals() will take.
double finals_seconds(const Study& study);

/// Whether these settings were all in the study's last finals.
bool has_heard(const Study& study, const std::vector<Parameters>& guests);

/// Times the study's fastest settings, its defaults and `guests`, and fills in its finalists. Where
/// one proves wrong, its attempt says so and slower ones move up.
Outcome run_finals(Study& study, const std::vector<Parameters>& guests,
                   const Supervision& supervision);

}  // namespace ladder
