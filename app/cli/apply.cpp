#include "cli/file_batch.hpp"
#include "core/errors.hpp"
#include "engine/resolve.hpp"

namespace warplens::cli {

bool apply(const ApplyOptions& options, const std::string& device_name) {
  if (find_operation(options.operation).role != Operation::Role::filter) {
    throw UsageError(options.operation +
                     " is a primitive and no filter; the window, bench and check run it");
  }
  const Step step = make_step(options.operation, options.step);
  return filter_files({resolve(step, choose_device(device_name))}, device_name, options.files,
                      [](const Report& report) { return to_json(report.steps.back()); });
}

}  // namespace warplens::cli
