#include <gtest/gtest.h>

#include "core/element.hpp"
#include "core/expression.hpp"
#include "ladder/array.hpp"
#include "ladder/errors.hpp"
#include "ladder/narrow.hpp"
#include "ladder/random.hpp"

namespace ladder {
namespace {

template <class T>
class NarrowType : public testing::Test {};
using NarrowTypes = testing::Types<__half, __nv_bfloat16, __nv_fp8_e4m3, __nv_fp8_e5m2>;
TYPED_TEST_SUITE(NarrowType, NarrowTypes);

// In a build with a toolkit, these hold Ladder's conversions to CUDA's own.
TYPED_TEST(NarrowType, DecodesEveryBitPatternAndEncodesItAgain) {
  const NarrowFormat format = NarrowFormat::of(type_of<TypeParam>.kind);
  for (unsigned bits = 0; bits < 1U << 8 * sizeof(TypeParam); ++bits) {
    TypeParam value;
    std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
    const auto theirs = static_cast<float>(value);
    const double ours = format.decode(bits);
    ASSERT_TRUE(ours == theirs || (std::isnan(ours) && std::isnan(theirs))) << bits;
    ASSERT_TRUE(!std::isfinite(ours) || format.encode(ours) == bits) << bits;
  }
}

TYPED_TEST(NarrowType, RoundsToTheNearestAndTiesToEven) {
  const NarrowFormat format = NarrowFormat::of(type_of<TypeParam>.kind);
  Random random(1);
  for (int trial = 0; trial < 100'000; ++trial) {
    const auto value =
        static_cast<float>(std::ldexp(random.integer(-4096, 4096), random.integer(-40, 10)));
    ASSERT_EQ(format.decode(format.encode(value)), static_cast<float>(TypeParam(value))) << value;
  }
}

TEST(Types, AStructIsItsNumbers) {
  struct Inner {
    float x, y;
  };
  struct Outer {
    char tag;
    Inner inner;
    double weights[2];
  };
  constexpr Type type = type_of<Outer>;
  EXPECT_EQ(type.name(), type_of<char>.name() + "_float32_float32_float64_float64");
  EXPECT_EQ(type.fields[1].offset, offsetof(Outer, inner));
  EXPECT_EQ(type.fields[3].offset, offsetof(Outer, weights));
  EXPECT_NE(type_of<Inner>, type_of<std::complex<float>>);
  EXPECT_THROW(Array(type_of<Inner>, {1}).view<double>(), InputError);
}

TEST(Types, ABoolHoldsOnlyZeroAndOne) {
  EXPECT_TRUE(Array::from(std::vector{false, true}, {2}).view<bool>()[1]);
  EXPECT_THROW(Array::from(std::vector{2}, {1}).converted(type_of<bool>), InputError);
}

TEST(Expression, FollowsTheUsualRules) {
  const auto value = [](const std::string& text) {
    return evaluate(text, [](const std::string& name) { return name == "grid.x" ? 5 : 300; });
  };
  EXPECT_EQ(value("(n + 255) / 256"), 2);
  EXPECT_EQ(value(" n-grid.x - 2*3 "), 289);
  for (const char* bad : {"", "n +", "(n", "n n", "n / 0", "n % 2", "n * 9223372036854775807"}) {
    EXPECT_THROW(value(bad), InputError) << bad;
  }
}

}  // namespace
}  // namespace ladder
