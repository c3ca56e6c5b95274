#include "report/ceiling.hpp"

#include <algorithm>
#include <array>

namespace ladder {
namespace {

constexpr double kImplausibleShare = 1.05;
/// Traffic counts as a copy once each direction is this much of it.
constexpr double kMixedTraffic = 0.1;

Share binding_share(const Row& row, double written, const Ceilings& ceilings, double seconds) {
  const double moved = row.bytes_read + written;
  const bool mixed = std::min(row.bytes_read, written) > kMixedTraffic * moved;
  const auto share = [&](double amount, double ceiling, const char* name) {
    return Share{ceiling > 0 ? amount / ceiling / seconds : 0, name};
  };
  const std::array shares = {
      share(row.bytes_read, ceilings.read, "read"), share(written, ceilings.write, "write"),
      share(mixed ? moved : 0, ceilings.copy, "copy"), share(row.fp32_flops, ceilings.fp32, "FP32"),
      share(row.fp64_flops, ceilings.fp64, "FP64")};
  return *std::ranges::max_element(shares, {}, &Share::fraction);
}

}  // namespace

std::optional<Share> share_of_ceiling(const Row& row, const Context& context) {
  if (!row.device_us || !context.ceilings || row.role == "demonstration") return {};
  const double seconds = row.device_us->median * 1e-6;
  Share share = binding_share(row, row.bytes_written, *context.ceilings, seconds);
  // The end of the output may still be in L2 when the clock stops.
  const double stored = std::max(0.0, row.bytes_written - static_cast<double>(context.l2_bytes));
  share.implausible =
      context.cache == "cold" &&
      binding_share(row, stored, *context.ceilings, seconds).fraction > kImplausibleShare;
  return share;
}

}  // namespace ladder
