// Runs during the build: convert_cascade CASCADE.xml FUNCTION OUTPUT.cpp writes one of OpenCV's
// Haar cascades as the tables of redeye/cascade.hpp.
#include <algorithm>
#include <array>
#include <format>
#include <fstream>
#include <iostream>
#include <opencv2/core.hpp>
#include <vector>

#include "redeye/cascade.hpp"

namespace {

using warplens::redeye::table_side;
using warplens::redeye::table_size;

std::vector<double> numbers_in(const cv::FileNode& list) {
  std::vector<double> numbers;
  list >> numbers;
  return numbers;
}

/// A node's corners and weights.
std::string describe_feature(const cv::FileNode& feature) {
  const bool turned = static_cast<int>(feature["tilted"]) != 0;
  std::string corners;
  std::string weights;
  for (const cv::FileNode& rectangle : feature["rects"]) {
    const std::vector<double> numbers = numbers_in(rectangle);
    const double first = numbers.at(1) * table_side + numbers.at(0) + (turned ? table_size : 0);
    const double along = numbers.at(2) * (turned ? table_side + 1 : 1);
    const double down = numbers.at(3) * (turned ? table_side - 1 : table_side);
    corners +=
        std::format("{{{},{},{},{}}},", first, first + along, first + down, first + along + down);
    weights += std::format("{},", numbers.at(4));
  }
  return std::format("{{{}}},{{{}}}", corners, weights);
}

void convert(const char* input, const char* function, std::ostream& output) {
  const cv::FileStorage file(input, cv::FileStorage::READ);
  const cv::FileNode cascade = file["cascade"];
  CV_Assert(static_cast<int>(cascade["width"]) == warplens::redeye::window_side);
  std::vector<std::string> features;
  for (const cv::FileNode& feature : cascade["features"])
    features.push_back(describe_feature(feature));

  std::string nodes;
  std::string stages;
  size_t count = 0;
  for (const cv::FileNode& stage : cascade["stages"]) {
    for (const cv::FileNode& tree : stage["weakClassifiers"]) {
      // Four numbers per node: two children, a feature and a threshold. A child under 1 is a leaf.
      const std::vector<double> numbers = numbers_in(tree["internalNodes"]);
      const std::vector<double> leaves = numbers_in(tree["leafValues"]);
      const auto vote = [&](double child) {
        return child > 0 ? 0 : leaves.at(static_cast<size_t>(-child));
      };
      for (size_t i = 0; i < numbers.size(); i += 4, ++count) {
        nodes +=
            std::format("{{{},{},{{{},{}}},{{{:e}F,{:e}F}},{:e}F}},\n",
                        features.at(static_cast<size_t>(numbers.at(i + 2))), numbers.size() / 4,
                        std::max(numbers[i], 0.0), std::max(numbers[i + 1], 0.0), vote(numbers[i]),
                        vote(numbers[i + 1]), numbers.at(i + 3));
      }
    }
    constexpr double rounding = 1e-5;  // OpenCV allows the same.
    stages += std::format("{{{},{:e}F}},\n", count,
                          static_cast<double>(stage["stageThreshold"]) - rounding);
  }
  output << std::format(
      "#include \"redeye/cascade.hpp\"\n"
      "warplens::redeye::Cascade warplens::redeye::{}() {{\n"
      "static constexpr HaarNode nodes[]{{\n{}}};\n"
      "static constexpr HaarStage stages[]{{\n{}}};\n"
      "return {{{{nodes, {}}}, {{stages, {}}}}};\n}}\n",
      function, nodes, stages, count, cascade["stages"].size());
}

}  // namespace

int main(int count, char** arguments) try {
  CV_Assert(count == 4);
  std::ofstream output;
  output.exceptions(std::ios::failbit | std::ios::badbit);
  output.open(arguments[3]);
  convert(arguments[1], arguments[2], output);
  output.close();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "cannot convert the cascade: " << error.what() << '\n';
  return 1;
}
