// Variants for the tests of interrupts and of running out of memory.
#include <unistd.h>

#include <filesystem>

#include "weigh.hpp"

namespace weigh {
namespace {

/// Names its process in a folder, once it is sure to be in a launch.
void wait_to_be_stopped(const Args&, ladder::Stream) {
  std::filesystem::create_directory("hanging-" + std::to_string(getpid()));
  while (true) pause();
}

Launcher prepare_greedy(const Args&, const ladder::Setup&) {
  return [memory = std::vector<char>(std::size_t{1} << 60)](const Args&, ladder::Stream) {};
}

const AddVariant waiting({.name = "waiting", .parent = "honest", .place = ladder::Place::cpu},
                         wait_to_be_stopped);
const AddVariant greedy({.name = "greedy", .parent = "honest", .place = ladder::Place::cpu},
                        prepare_greedy);

}  // namespace
}  // namespace weigh
