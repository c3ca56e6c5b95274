// The steps of a trial. A task is a list of them: see tasks.cpp.
#pragma once

#include "measure/meter.hpp"
#include "worker/trial.hpp"

namespace ladder {

using Phase = void (*)(Trial&);

// In drawing.cpp.

/// Computes the answers to the case's inputs.
void answer(Trial& trial);
/// Likewise, makes the new draws with theirs, and has the check prove itself. Throws WeakCheck.
void answer_and_prove(Trial& trial);
/// New draw `number`, without answers. Nothing if the problem does not take it.
std::optional<Redraw> draw_again(Trial& trial, const Instance& timed, int number);

// In checking.cpp.

void prepare_all(Trial& trial);
/// One checked launch of each.
void launch_once(Trial& trial);
/// Both for one variant at a time, from the last, which thus cannot lean on what another has set
/// up.
void prepare_and_launch_from_last(Trial& trial);
/// A checked launch on each poison, with and without stalls.
void launch_on_every_poison(Trial& trial);
/// A few launches, to learn how long one takes.
void take_pace(Trial& trial);
void take_pace(Trial& trial, Candidate& candidate);
/// A checked launch on each new draw.
void check_new_draws(Trial& trial);
/// Likewise, and rejects a variant whose timed launches were cheap only for being repeats.
void check_new_draws_and_their_cost(Trial& trial);

// In timing.cpp.

void measure(Trial& trial, MakeMeter make_meter);
/// Launches each GPU variant back to back, and checks the last launch.
void measure_sustained_if_asked(Trial& trial);
/// Rejects a variant that stopped the wall clock long before the device had finished.
void reject_early_returns(Trial& trial);
/// Measures the ceilings of the tensor units that the candidates use, unless an earlier case has.
void measure_tensor_ceilings(Trial& trial);

// In screening.cpp.

/// Prepares one at a time, and retires those that cannot win a survey, which frees their memory.
void prepare_and_screen(Trial& trial);

// In attempts.cpp.

/// Prepares, checks and roughly times each setting that the parent proposes, one at a time.
void attempt_proposals(Trial& trial);

/// Runs the phases of the job's task, and then passes the candidates that are left.
void run_task(Trial& trial);

}  // namespace ladder
