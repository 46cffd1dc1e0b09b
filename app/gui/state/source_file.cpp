#include "gui/state/source_file.hpp"

namespace warplens::gui {

SourceFile::SourceFile(const std::filesystem::path& path, const std::string& operation,
                       const std::function<void()>& wake, Notice& notice)
    : WatchedFile(
          path,
          [this, path, operation](const std::string& source, int capability,
                                  const CancelToken& cancel) -> Built {
            const BuiltFile built =
                build_user_file({path, source, operation}, adapter_for(source), capability, cancel);
            if (!built.succeeded()) return {built.diagnostics};
            return {built.diagnostics,
                    [this, built] { new_version_ = &add_to_catalogue(built.contents); }};
          },
          wake, notice) {}

}  // namespace warplens::gui
