// The forum's experiment: `naive` without the line that stores the result. Nothing then depends on
// the loads or the arithmetic, so the compiler drops them all. Watch: instructions and DRAM bytes.
#include "variants/bioheat/parts/as_asked.cuh"

namespace bioheat {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return as_asked(shapes, setup, false);
}

const AddVariant variant({.name = "no_store",
                          .parent = "naive",
                          .change = "the result is not stored",
                          .kind = ladder::Kind::demonstration},
                         prepare);

}  // namespace
}  // namespace bioheat
