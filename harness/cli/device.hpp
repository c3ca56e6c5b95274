// `--device`: which card a command uses.
#pragma once

namespace ladder {

/// Leaves this process and its children only the card `index` of those that they see now, so that
/// it is device 0 to every variant and profiler. Throws InputError unless that card can be used.
void use_only_device(int index);

/// The whole life of the process that tries the card. It prints what is wrong, if anything.
int try_device();

}  // namespace ladder
