#include "gui/state/source_files.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "io/files.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::gui {

SourceFile& SourceFiles::add(const NamedCode& code) {
  const std::filesystem::path whole = absolute(code.file).lexically_normal();
  const auto known = std::ranges::find(files_, whole.filename().string(), &SourceFile::name);
  if (known == files_.end())
    return files_.emplace_back(whole, code.operation, wake_, window_->notice);
  if (known->path() != whole)
    throw Error(
        std::format("{} is open, and two open files cannot have one name", known->path().string()));
  return *known;
}

void SourceFiles::watch(const NamedCode& code) {
  try {
    SourceFile& file = add(code);
    built_revisions_.try_emplace(&file, revision_of(file.text));
    if (current_ == nullptr) current_ = &file;
  } catch (const Error& error) {
    window_->notice.warn(error.what());
  }
}

void SourceFiles::close_namesake(const std::filesystem::path& file,
                                 const std::filesystem::path& folder) {
  const auto other = std::ranges::find(files_, file.filename().string(), &SourceFile::name);
  if (other == files_.end() || other->path() == file ||
      *other->path().lexically_relative(folder).begin() == "..")
    return;
  if (current_ == &*other) current_ = nullptr;
  built_revisions_.erase(&*other);
  files_.erase(other);
}

std::set<std::filesystem::path> SourceFiles::paths() const {
  std::set<std::filesystem::path> paths;
  for (const SourceFile& file : files_) paths.insert(file.path());
  return paths;
}

bool SourceFiles::open(const std::filesystem::path& file, const std::string& operation) {
  try {
    current_ = &add({file, operation});
    recent_->add(current_->path());
    window_->navigation = Navigation::parse("source/edit");
    return true;
  } catch (const Error& error) {
    window_->notice.fail(error.what());
    return false;
  }
}

void SourceFiles::edit_copy(const Version& version, const std::filesystem::path& file) {
  try {
    write_file_atomically(file, editable_copy_of(version));
    open(file, version.user_code ? version.user_code->operation : "");
  } catch (const Error& error) {
    window_->notice.fail(error.what());
  }
}

void SourceFiles::save() {
  try {
    if (current_ != nullptr) current_->save();
  } catch (const Error& error) {
    window_->notice.fail(std::string(error.what()) + ". Your text is still here, and was not run.");
  }
}

bool SourceFiles::update(Document& document, Runs& runs) {
  Chain& chain = document.chain;
  bool has_chosen = false;
  for (SourceFile& file : files_) {
    file.update(target_capability(chain.device()));
    const Version* built = file.take_new_version();
    runs.note_revision(file.name(), revision_of(file.text));
    if (built == nullptr) continue;
    const uint64_t revision = built->user_code->revision;
    if (std::exchange(built_revisions_[&file], revision) == revision) {
      runs.run_again();  // It was built for another card, which does not make it the user's choice.
    } else if (chain.uses_file(file.name())) {
      has_chosen = true;
    } else if (chain.can_become(find_operation(built->operation))) {
      chain.choose_operation(built->operation);
      if (!chain.version().is_from_file(file.name())) chain.choose_version(*built);
      has_chosen = true;
    }
  }
  // The editor follows a change of version, and otherwise stays with the file that was opened last.
  const auto& code = chain.version().user_code;
  if (const std::string name = code ? code->name : "";
      std::exchange(followed_file_, name) != name) {
    const auto file = std::ranges::find(files_, name, &SourceFile::name);
    if (file != files_.end()) current_ = &*file;
  }
  show_wrong_result(runs.result(), document.view.mode);
  return has_chosen;
}

void SourceFiles::look_for_unsaved_text() {
  recovered_.splice(recovered_.end(), find_unsaved_text(window_->notice));
}

void SourceFiles::restore_recovered() {
  RecoveredText recovered = std::move(recovered_.front());
  recovered_.pop_front();
  if (recovered.fits_its_file() && open(recovered.unsaved.file) && !current_->is_edited()) {
    current_->restore(std::move(recovered.copy), recovered.unsaved);
  } else if (const auto other = recovered.put_beside_its_file(window_->notice)) {
    open(*other);
  }
}

void SourceFiles::discard_recovered() {
  recovered_.front().copy.remove();
  recovered_.pop_front();
}

bool SourceFiles::is_building() const {
  return std::ranges::any_of(files_, &SourceFile::is_building);
}

void SourceFiles::show_wrong_result(const StepReport* result, View::Mode& mode) {
  if (result == nullptr || result->verdict.state == Verdict::State::checking) return;
  const bool is_wrong =
      result->version().user_code && result->verdict.state == Verdict::State::differs;
  if (is_wrong && !mode_before_difference_) {
    mode_before_difference_ = std::exchange(mode, View::Mode::difference);
  } else if (!is_wrong && mode_before_difference_) {
    if (mode == View::Mode::difference) mode = *mode_before_difference_;
    mode_before_difference_.reset();
  }
}

}  // namespace warplens::gui
