// What the cost model offers must fit the card and cover the problem, however odd the shape.
#include "variants/overlap_add/parts/cost_model.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace overlap_add {
namespace {

ladder::Card h100() {
  return {.multiprocessors = 132, .l2_bytes = 50 << 20, .shared_bytes_per_block = 227 << 10};
}
ladder::Card t4() {
  return {.multiprocessors = 40, .l2_bytes = 4 << 20, .shared_bytes_per_block = 64 << 10};
}

Sizes sizes_of(std::int64_t B, std::int64_t C, std::int64_t E, std::int64_t R, std::int64_t hop) {
  return Sizes::of({{"A", 1}, {"B", B}, {"C", C}, {"E", E}, {"R", R}, {"hop", hop}, {"z_step", 1}});
}

Sizes random_sizes(ladder::Random& random) {
  const auto up_to = [&](double most) { return std::llround(random.log_uniform(1, most)); };
  return sizes_of(up_to(1e3), up_to(1e4), up_to(1e6), up_to(1e10), up_to(1e4));
}

TEST(OverlapAddCostModel, OffersTilesThatFitABlockAndCoverTheProblem) {
  ladder::Random random(1);
  for (int i = 0; i < 300; ++i) {
    const Sizes sizes = random_sizes(random);
    for (const auto& [tiling, microseconds] : rank_tilings(sizes, h100())) {
      ASSERT_TRUE(std::isfinite(microseconds));
      ASSERT_LE(tiling.shared_bytes(), 48 << 10);
      ASSERT_LE(tiling.threads(), Tiling::kMostThreads);
      ASSERT_GE(tiling.threads(), tiling.sources);
      ASSERT_GE(tiling.pitch, tiling.frames + tiling.delays - 1);
      ASSERT_GE(tiling.sources * tiling.source_stages, sizes.sources);
      ASSERT_GE(tiling.phases * tiling.phase_tiles, sizes.hop);
    }
  }
}

TEST(OverlapAddCostModel, OffersPlansThatFitTheCardAndCountInInts) {
  ladder::Random random(2);
  for (int i = 0; i < 300; ++i) {
    const Sizes sizes = random_sizes(random);
    const ladder::Card card = i % 2 == 0 ? h100() : t4();
    for (const auto& [plan, microseconds] : rank_long_plans(sizes, card)) {
      ASSERT_TRUE(std::isfinite(microseconds));
      const std::int64_t segments = plan.segments_per_chunk(sizes, card);
      ASSERT_LE(segments * std::max(sizes.sources, sizes.branches), kMaxCount);
      for (const TransformBlock& block : {plan.forward_block(sizes), plan.inverse_block(sizes)}) {
        ASSERT_LE(block.shared_bytes(), card.shared_bytes_per_block);
        ASSERT_LE(block.threads, TransformBlock::kMostThreads);
        ASSERT_EQ(block.slots % block.interleaved, 0);
      }
    }
  }
}

TEST(OverlapAddCostModel, LeavesTheLongestSumsToTheVariantThatAddsInDouble) {
  const Sizes sizes = sizes_of(1000, 1, 1000, 100'000, 1);
  EXPECT_TRUE(rank_tilings(sizes, h100()).empty());
  EXPECT_TRUE(rank_long_plans(sizes, h100()).empty());
  EXPECT_EQ(rank_methods(sizes, h100()).front().choice, Method::warp_reduction);
}

TEST(OverlapAddCostModel, PicksWhatWasMeasuredFastestOnTheNamedCases) {
  const auto expect_pick = [](const Sizes& sizes, Method method) {
    const Estimate<Method> first = rank_methods(sizes, h100()).front();
    EXPECT_EQ(first.choice, method);
    EXPECT_LT(first.microseconds, rank_tilings(sizes, h100()).front().microseconds);
    EXPECT_LT(first.microseconds, rank_long_plans(sizes, h100()).front().microseconds);
  };
  expect_pick(sizes_of(4, 2, 493, 124, 8), Method::warp_reduction);
  expect_pick(sizes_of(4, 2, 493, 1 << 20, 8), Method::kept_spectra);
  expect_pick(sizes_of(16, 16, 493, 1 << 16, 8), Method::resident_filters);
}

TEST(OverlapAddSizes, RefuseACountPastItsLimitByName) {
  const auto expect_refusal = [](std::int64_t B, std::int64_t E, std::int64_t hop,
                                 const std::string& what) {
    EXPECT_THAT([&] { sizes_of(B, 1, E, 1, hop); },
                testing::ThrowsMessage<ladder::InputError>(
                    testing::StrEq(what + " is 1073741825; the limit is 1073741824")));
  };
  expect_refusal(kMaxCount + 1, 1, 1, "A times B");
  expect_refusal(1, 1, kMaxCount + 1, "C times hop");
  expect_refusal(1, kMaxCount + 1, 1, "E over hop");
}

}  // namespace
}  // namespace overlap_add
