#include "gui/state/workbench.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "io/files.hpp"
#include "workshop/kernel_sources.hpp"

namespace warplens::gui {

void Workbench::open(const std::filesystem::path& file) {
  try {
    read_text_file(file);  // So that one which cannot be read changes nothing.
    const std::filesystem::path whole = absolute(file).lexically_normal();
    auto known = std::ranges::find(files_, whole.filename().string(), &OwnFile::name);
    if (known != files_.end() && known->path() != whole)
      throw Error(std::format("{} is open, and a ladder cannot have two versions of one name",
                              known->path().string()));
    current_ = known == files_.end()
                   ? &files_.emplace_back(whole, playground_->scene.device(), wake_)
                   : &*known;
    playground_->documents.remember(whole);
    playground_->navigation = Navigation::parse("source/edit");
  } catch (const Error& error) {
    playground_->notice.fail(error.what());
  }
}

void Workbench::edit_copy(const Version& version, const std::filesystem::path& file) {
  try {
    write_file_atomically(file, editable_copy_of(version));
    open(file);
  } catch (const Error& error) {
    playground_->notice.fail(error.what());
  }
}

void Workbench::save() {
  try {
    if (current_ != nullptr && current_->has_been_read()) current_->save();
  } catch (const Error& error) {
    playground_->notice.fail(std::string(error.what()) +
                             ". Your text is still here, and was not run.");
  }
}

void Workbench::update() {
  Scene& scene = playground_->scene;
  for (OwnFile& file : files_) {
    const Version* built = file.update(scene.device(), playground_->notice);
    if (file.has_been_read()) playground_->newest_revisions[file.name()] = revision_of(file.text);
    if (built == nullptr || !scene.can_become(find_operation(built->operation))) continue;
    scene.choose_operation(built->operation);
    if (scene.version().name != built->name) scene.choose_version(*built);
    playground_->keep_operation = playground_->documents.current().original.empty();
  }
  // The editor follows a change of version, and otherwise stays with the file that was opened last.
  if (const std::string& name = scene.version().name;
      std::exchange(followed_version_, name) != name) {
    const auto file = std::ranges::find(files_, name, &OwnFile::name);
    if (file != files_.end()) current_ = &*file;
  }
  show_wrong_result();
}

bool Workbench::is_building() const { return std::ranges::any_of(files_, &OwnFile::is_building); }

void Workbench::show_wrong_result() {
  const StepReport* result = playground_->result();
  if (result == nullptr || result->verdict.state == Verdict::State::checking) return;
  View::Mode& mode = playground_->view.mode;
  const bool is_wrong = result->version().own && result->verdict.state == Verdict::State::differs;
  if (is_wrong && !mode_before_difference_) {
    mode_before_difference_ = std::exchange(mode, View::Mode::difference);
  } else if (!is_wrong && mode_before_difference_) {
    if (mode == View::Mode::difference) mode = *mode_before_difference_;
    mode_before_difference_.reset();
  }
}

}  // namespace warplens::gui
