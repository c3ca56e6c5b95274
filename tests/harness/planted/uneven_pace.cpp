// A variant whose time on the smallest case says nothing of its time on the others.
#include <chrono>
#include <thread>

#include "weigh.hpp"

namespace weigh {
namespace {

void crawl_when_large(const Args& args, ladder::Stream) {
  on_cpu(args);
  if (args.x.size > 1000) std::this_thread::sleep_for(std::chrono::microseconds(5 * args.x.size));
}

const ladder::AddVariant<Args> variant({.name = "crawling_when_large",
                                        .parent = "honest",
                                        .place = ladder::Place::cpu},
                                       crawl_when_large);

}  // namespace
}  // namespace weigh
