// Studies of the card itself, which depend on no picture or version. They need a GPU.
#pragma once

#include <array>

#include "studies/studies.hpp"

namespace warplens::studies {

Study query_card(const Bench& bench);
Study provoke_errors(const Bench& bench);
Study compare_unrolling(const Bench& bench);
Study compare_sparse_with_dense(const Bench& bench);

struct Experiment {
  std::string_view name;  ///< Also in the record.
  Study (*measure)(const Bench&);
};

inline constexpr std::array experiments{
    Experiment{"card", query_card}, Experiment{"errors", provoke_errors},
    Experiment{"unrolling", compare_unrolling}, Experiment{"sparse", compare_sparse_with_dense}};

}  // namespace warplens::studies
