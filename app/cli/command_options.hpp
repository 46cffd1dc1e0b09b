// The options of each command, and their help.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"

namespace warplens::cli {

void describe(CLI::App& command, ExecOptions& options);
void describe(CLI::App& command, WindowOptions& options);
void describe(CLI::App& command, ApplyOptions& options);
void describe(CLI::App& command, BatchOptions& options);
void describe(CLI::App& command, BenchOptions& options);
void describe(CLI::App& command, CheckOptions& options);
void describe(CLI::App& command, ExportOptions& options);
void describe(CLI::App& command, XrayOptions& options);
void describe(CLI::App& command, TraceOptions& options);
void describe(CLI::App& command, PredictOptions& options);
void describe(CLI::App& command, GradeOptions& options);

}  // namespace warplens::cli
