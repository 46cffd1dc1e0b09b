// The commands, a file each. They return whether all went well, and throw what stops them.
#pragma once

#include <optional>

#include "cli/options.hpp"

namespace warplens::cli {

struct WindowOptions {
  std::vector<std::string> files;
  std::string layer;
  std::string operation;
  StepOptions step;
  std::string screenshot;
  std::string window_size;
  std::string view = "picture";
  int lesson = 0;
  int lesson_step = 1;
  std::string theme;
  bool present = false;
  bool notes = false;
  bool allow_code = false;
};

struct FileOptions {
  std::vector<std::string> inputs;  ///< Images, folders of them, and videos.
  std::string size;                 ///< In place of an input, for a filter that only draws.
  std::string output;
  std::string layer;
  std::optional<int> quality;
  bool strip = false;
  SimulatorOptions simulator;
  bool check = false;
  bool overwrite = false;
  bool json = false;
};

struct ApplyOptions {
  std::string operation;
  StepOptions step;
  FileOptions files;
};

struct BatchOptions {
  std::string scene;
  bool allow_code = false;
  FileOptions files;
};

struct BenchOptions {
  std::vector<std::string> operations;
  std::string size;
  std::vector<std::string> versions;
  std::vector<std::string> settings;
  int block_size = 0;
  std::string input = "random";
  std::string sweep;
  bool speed_table = false;
  int samples = 15;
  double time_limit = 10;
  SimulatorOptions simulator;
  bool json = false;
  bool csv = false;
};

struct CheckOptions {
  std::vector<std::string> operations;
  std::vector<std::string> versions;
  bool quick = false;
  bool no_poison = false;
  bool allow_code = false;  ///< For lessons.
};

struct ExportOptions {
  std::string lesson;  ///< A number of the course, or a file.
  std::string output;
  bool allow_code = false;
};

struct XrayOptions {
  std::string operation;
  std::string input;
  std::string size = "512x512";
  StepOptions step;
  SimulatorOptions simulator;
  std::vector<unsigned> follow;  ///< A block's x, and perhaps its y and z.
  size_t launch = 0;
  int warp = 0;
  bool json = false;
};

struct TraceOptions {
  std::string operation;
  std::string input;
  std::string size = "512x512";
  StepOptions step;
  std::vector<int> pixel;
  std::vector<unsigned> follow;
  std::optional<size_t> launch;
  int warp = 0;
  bool json = false;
  // For a whole program.
  std::vector<std::string> other_files;
  std::vector<std::string> nvcc_flags;
  std::vector<std::string> arguments;
};

struct PredictOptions {
  std::string operation;
  std::string input;
  std::string size = "7680x4320";
  std::vector<std::string> versions;
  std::vector<std::string> settings;
  int block_size = 0;
  bool warm_cache = false;
  bool json = false;
};

struct GradeOptions {
  std::string set;
  std::vector<std::string> files;
  double time_limit = 60;
  int memory_limit = 4096;  ///< In MB.
  bool json = false;
  bool csv = false;
};

struct ExecOptions {
  std::vector<std::string> files;  ///< Source files, or one program that is built already.
  std::vector<std::string> arguments;
  std::vector<std::string> nvcc_flags;
  std::string report;
  double deadline = 600;
  bool no_checks = false;
  sim::PredictionOptions prediction;
};

// These three return the exit code of the program that they run.
int exec(const ExecOptions& options, const std::string& device_name);
int run_nvcc(const std::vector<std::string>& arguments);
int run_make(const std::vector<std::string>& arguments);

bool grade(const GradeOptions& options, const std::string& device_name);
bool write_homework(const std::string& set_name, const std::string& folder);
bool open_window(WindowOptions options, const std::string& device_name);
bool apply(const ApplyOptions& options, const std::string& device_name);
bool batch(const BatchOptions& options, const std::string& device_name);
bool bench(const BenchOptions& options, const std::string& device_name);
bool check(const CheckOptions& options, const std::string& device_name);
/// For a `check` whose operations are the files of lessons or scenes.
bool check_lessons(const CheckOptions& options, const std::string& device_name);
bool export_lesson(const ExportOptions& options, const std::string& device_name);
bool xray(const XrayOptions& options, const std::string& device_name);
bool trace(const TraceOptions& options, const std::string& device_name);
bool predict(const PredictOptions& options, const std::string& device_name);
bool record_studies(const std::string& device_name);
/// Lists them all, or prints the file of one.
bool list_cards(const std::string& name);
bool calibrate(const std::string& output, const std::string& device_name);
bool list(bool json);
bool devices();

}  // namespace warplens::cli
