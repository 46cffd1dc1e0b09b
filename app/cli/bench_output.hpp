// A benchmark's results as a table, as JSON or as CSV.
#pragma once

#include "cli/bench_plan.hpp"

namespace warplens::cli {

void print_table(const Benchmark& benchmark, const BenchOptions& options);
void print_json(const Benchmark& benchmark, const BenchOptions& options);
void print_csv(const Benchmark& benchmark);

}  // namespace warplens::cli
