// From the words of a command line to the engine's values.
#pragma once

#include <string>
#include <vector>

#include "cli/messages.hpp"
#include "engine/request.hpp"
#include "io/image_files.hpp"

namespace warplens::cli {

struct StepOptions {
  std::string version = std::string(best_version);
  std::vector<std::string> settings;  ///< Each KEY=VALUE.
  int block_size = 0;
};

struct SimulatorOptions {
  bool no_checks = false;
  double deadline = 0;  ///< In seconds; zero for none.
  bool warm_cache = false;

  void apply_to(Request& request) const {
    if (request.device.is_simulator())
      request.simulation.options.predict = {.warm_cache = warm_cache};
    request.simulation.options.checks = !no_checks;
    if (deadline > 0) request.deadline = Seconds(deadline);
  }
};

/// Connects to a remote one, so that its card is known.
Device choose_device(const std::string& name);

/// Says why the CPU is used, if "auto" found no GPU.
void explain_device(const std::string& name);

/// Says a line for each warning about the file.
Image load_and_warn(const std::string& file);

/// Reads "7680x4320".
Size parse_size(const std::string& text);

/// The operations of these names, or all of them for none.
std::vector<const Operation*> select_operations(const std::vector<std::string>& names);

/// The versions of an operation that go by one of `names`, or all for none. `best` is a name.
std::vector<const Version*> select_versions(const Operation& operation,
                                            const std::vector<std::string>& names, Device device,
                                            const Arguments& arguments = {});

/// Throws unless each name is a version of one of the operations.
void expect_versions(const std::vector<const Operation*>& selected,
                     const std::vector<std::string>& names);

/// Whether KEY=VALUE names a parameter or a stage of the operation.
bool takes_setting(const Operation& operation, std::string_view setting);

/// The images that the settings name.
std::vector<std::filesystem::path> files_named_by(const std::string& operation,
                                                  const StepOptions& options);

/// Parses the settings, loading any that name an image. The step is not resolved.
Step make_step(const std::string& operation, const StepOptions& options);

}  // namespace warplens::cli
