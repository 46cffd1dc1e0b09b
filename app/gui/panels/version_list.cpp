// The ladder of the selected step, and the settings of the chosen version.
#include <format>

#include "engine/resolve.hpp"
#include "gui/panels/dialogs.hpp"
#include "gui/panels/panels.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::gui {
namespace {

std::string why_not_here(const Chain& chain, const Version& version) {
  return why_not_on(chain.device_for(version), version);
}

/// The kernels of a plain file share its opening comment, and each may have one of its own.
std::string describe_idea(const Version& version) {
  const std::string of_file = explanation_of(version.file);
  const bool has_own = version.plain && version.idea != version.plain->signature.name &&
                       !of_file.starts_with(version.idea);
  return has_own ? version.idea + "\n\n" + of_file : of_file;
}

void choose_or_explain(Chain& chain, Notice& notice, const Version& version) {
  if (const std::string why = why_not_here(chain, version); !why.empty()) {
    notice.inform(std::format("{} {}", version.name, why));
  } else {
    chain.choose_version(version);
  }
}

/// A rung's key is the number of its file, and other CUDA versions follow. The CPU's share 0.
int key_of(const Version& version) {
  if (!version.needs_gpu()) return 0;
  const std::vector<Version>& ladder = versions_of(version.operation);
  const auto own = std::ranges::find(ladder, version.name, &Version::name);
  return 1 + static_cast<int>(std::count_if(ladder.begin(), own, std::mem_fn(&Version::needs_gpu)));
}

void draw_version(Chain& chain, Notice& notice, const Version& version) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const std::string id = "version/" + version.name;

  const bool clicked = row(id.c_str(), "", &version == &chain.version());
  explain(id, ImGui::IsItemHovered() ? std::format("{}\n\n{}", describe_idea(version),
                                                   version.user_code ? version.user_code->path
                                                                     : path_in_project(version))
                                     : "");
  ImGui::BeginDisabled(!why_not_here(chain, version).empty());
  if (const int key = key_of(version); key <= 9)
    text_at(start + ImVec2(scaled(2), 0), {0, 0}, std::to_string(key), colours::dim);
  text_at(start + ImVec2(scaled(24), 0), {0, 0}, shortened(version.name, width - scaled(84)));
  constexpr std::array kinds{"CPU", "CUDA", "library"};
  text_at(start + ImVec2(width - scaled(2), 0), {1, 0},
          version.user_code ? "yours" : kinds.at(static_cast<size_t>(version.kind)), colours::dim);
  ImGui::EndDisabled();
  if (clicked) choose_or_explain(chain, notice, version);
}

void draw_version_settings(Chain& chain) {
  const Version& version = chain.version();
  const Step step = chain.step();
  if (step.block_size > 0) {
    std::vector<std::string> sizes;
    for (const int threads : version.notable_block_sizes())
      sizes.push_back(counted(threads, "thread"));
    field_label("block size");
    const auto size = pick("block", counted(step.block_size, "thread"), sizes,
                           "Threads per block, among the sizes at which this version is right");
    if (size) chain.choose_block_size(std::stoi(*size));
  }
  for (const std::string& stage : version.stage_choices) {
    std::vector<std::string> names;
    for (const Version& choice : versions_of(stage)) {
      if (choice.needs_gpu() && !choice.user_code) names.push_back(choice.name);
    }
    field_label(stage);
    const auto name =
        pick("stage/" + stage, step.stage_versions.at(stage), names,
             std::format("The version of the {} stage. {}", stage, find_operation(stage).summary));
    if (name) chain.choose_stage_version(stage, *name);
  }
}

void draw_edit_button(const Version& version, Dialogs& dialogs) {
  const HeadingButtons buttons({"Edit a copy"});
  if (button("Edit a copy", "edit a copy",
             "Save the chosen CUDA version as a file of your own, which joins the ladder",
             version.kind == Version::Kind::cuda)) {
    dialogs.ask_to_copy(version);
  }
}

}  // namespace

void answer_version_keys(Chain& chain, Notice& notice) {
  if (key_pressed(ImGuiKey_Tab)) chain.select((chain.selected() + 1) % chain.length());
  // The last that has the key and is not running, so that 0 goes from one CPU version to the other.
  const Version* wanted = nullptr;
  for (const Version& version : versions_of(chain.operation().name)) {
    const int key = key_of(version);
    if (key <= 9 && character_typed(static_cast<char>('0' + key)) &&
        (wanted == nullptr || &version != &chain.version()))
      wanted = &version;
  }
  if (wanted != nullptr) choose_or_explain(chain, notice, *wanted);
}

void draw_versions(Chain& chain, Notice& notice, Dialogs& dialogs) {
  heading("VERSION");
  draw_edit_button(chain.version(), dialogs);
  for (const Version& version : versions_of(chain.operation().name))
    draw_version(chain, notice, version);
  ImGui::Spacing();
  draw_version_settings(chain);

  heading("THE IDEA");
  const FontScope font(FontScope::small);
  wrapped_text(describe_idea(chain.version()));
}

}  // namespace warplens::gui
