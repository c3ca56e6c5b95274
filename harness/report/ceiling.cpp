#include "report/ceiling.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace ladder {
namespace {

constexpr double kImplausibleShare = 1.05;
/// Traffic counts as a copy once each direction is this much of it.
constexpr double kMixedTraffic = 0.1;

Share binding_share(const Row& row, const Flops& flops, double written, const Ceilings& ceilings,
                    double seconds) {
  const double moved = row.bytes_read + written;
  const bool mixed = std::min(row.bytes_read, written) > kMixedTraffic * moved;
  const auto share = [&](double amount, double ceiling, const char* name) {
    return Share{ceiling > 0 ? amount / ceiling / seconds : 0, name};
  };
  std::vector<Share> shares = {share(row.bytes_read, ceilings.read, "read"),
                               share(written, ceilings.write, "write"),
                               share(mixed ? moved : 0, ceilings.copy, "copy")};
  for (const ArithmeticUnit& unit : kArithmeticUnits) {
    shares.push_back(share(flops.*unit.flops, ceilings.flops.*unit.flops, unit.name));
  }
  return *std::ranges::max_element(shares, {}, &Share::fraction);
}

}  // namespace

std::optional<Share> share_of_ceiling(const Row& row, const Context& context) {
  const Timing* const device = row.timing("device");
  if (device == nullptr || !context.ceilings || row.role == "demonstration") return {};
  const double seconds = device->median * 1e-6;
  Flops flops = row.flops;
  const double rate = flops.fp32 / seconds / kImplausibleShare;
  const bool past_fp32 =
      context.ceilings->flops.fp32 < rate && rate <= context.ceilings->flops.fp16;
  if (past_fp32) flops.fp16 += std::exchange(flops.fp32, 0);
  Share share = binding_share(row, flops, row.bytes_written, *context.ceilings, seconds);
  share.past_fp32 = past_fp32;
  // The end of the output may still be in L2 when the clock stops.
  const double stored = std::max(0.0, row.bytes_written - static_cast<double>(context.l2_bytes));
  share.implausible =
      context.cache == "cold" &&
      binding_share(row, flops, stored, *context.ceilings, seconds).fraction > kImplausibleShare;
  return share;
}

}  // namespace ladder
