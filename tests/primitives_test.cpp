// The definitions of the primitives, on cases that can be worked out by hand.
#include <cmath>

#include "support/images.hpp"

namespace warplens::test {
namespace {

using testing::ElementsAre;

Image floats(const std::vector<float>& values) {
  return image_of({static_cast<int>(values.size()), 1}, Format::floats, values);
}

Image integers(const std::vector<uint32_t>& values) {
  return image_of({static_cast<int>(values.size()), 1}, Format::integers, values);
}

class Reduce : public VersionTest {};

TEST_P(Reduce, FindsBothEndsAndPassesOverNaN) {
  EXPECT_THAT(values_of<float>(run(floats({NAN, -3, -7.5F, -1, NAN})).outputs[0]),
              ElementsAre(-7.5F, -1));
}

INSTANTIATE_TEST_SUITE_P(Definition, Reduce, versions("reduce", true), version_name);

class Histogram : public VersionTest {};

TEST_P(Histogram, PutsAnEdgeInTheBinAboveAndTheTopInTheLast) {
  const StepReport report = run(floats({0, 0.24F, 0.25F, 0.8F, 1, 1, NAN}), {{"bins", 4}});
  EXPECT_THAT(values_of<uint32_t>(report.outputs[0]), ElementsAre(2, 1, 0, 3));
}

INSTANTIATE_TEST_SUITE_P(Definition, Histogram, versions("histogram", true), version_name);

class Scan : public VersionTest {};

TEST_P(Scan, IsExclusiveAndWraps) {
  EXPECT_THAT(values_of<uint32_t>(run(integers({3, 1, 4, 0xffffffff, 5})).outputs[0]),
              ElementsAre(0, 3, 4, 8, 7));
}

INSTANTIATE_TEST_SUITE_P(Definition, Scan, versions("scan", true), version_name);

class Compact : public VersionTest {};

TEST_P(Compact, KeepsTheIndicesAboveTheThresholdInOrder) {
  EXPECT_THAT(values_of<uint32_t>(run(floats({0.9F, 0.5F, NAN, 0.51F, 0, 1})).outputs[1]),
              ElementsAre(0, 3, 5));
  EXPECT_THAT(values_of<uint32_t>(run(floats({0, 0})).outputs[0]), ElementsAre(0));
}

INSTANTIATE_TEST_SUITE_P(Definition, Compact, versions("compact", true), version_name);

class Sort : public VersionTest {};

TEST_P(Sort, IsStableAndUnsigned) {
  const StepReport report = run(integers({0xffffffff, 256, 1, 256, 0x80000000, 1}));
  EXPECT_THAT(values_of<uint32_t>(report.outputs[0]),
              ElementsAre(1, 1, 256, 256, 0x80000000, 0xffffffff));
  EXPECT_THAT(values_of<uint32_t>(report.outputs[1]), ElementsAre(2, 5, 1, 3, 4, 0));
}

INSTANTIATE_TEST_SUITE_P(Definition, Sort, versions("sort", true), version_name);

}  // namespace
}  // namespace warplens::test
