#include "forum_faults.hpp"

namespace peak {
namespace {

template <Fault fault>
AddVariant plant(const char* name) {
  return {{.name = name, .place = ladder::Place::cpu}, +[](const Args& args, Stream) {
            for (std::int64_t p = 0; p < thread_count(args); ++p) faulty_fit<fault>(args, p);
          }};
}

const AddVariant faults[] = {plant<Fault::kNoThreadBound>("bad_no_thread_bound"),
                             plant<Fault::kBorderUnchecked>("bad_border_unchecked"),
                             plant<Fault::kWrongNeighbour>("bad_wrong_neighbour")};

}  // namespace
}  // namespace peak
