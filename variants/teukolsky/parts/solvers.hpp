// What `best` and the library choose from. None of it reads a knob.
#pragma once

#include "ladder/choice.hpp"
#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {

/// Built only with nvcc.
ladder::Methods<Args> methods(const Args& shapes, const ladder::Setup& setup);

Launcher cpu_threads(const Args& shapes, const ladder::Setup& setup);
/// A rough guess at a run of it, to weigh against the bus.
double cpu_seconds(const Args& shapes);

}  // namespace teukolsky
