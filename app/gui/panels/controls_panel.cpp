// What to run: the filter, its parameters, the version and the work size.
#include <format>

#include "engine/resolve.hpp"
#include "gui/panels/file_dialog.hpp"
#include "gui/panels/lasso_dialog.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets.hpp"
#include "workshop/kernel_sources.hpp"

namespace warplens::gui {
namespace {

float segment_width(int across) {
  return (ImGui::GetContentRegionAvail().x - (across - 1) * scaled(2)) / across;
}

void draw_operations(Scene& scene) {
  constexpr int across = 4;
  const float width = segment_width(across);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, scaled(2));
  int count = 0;
  for (const Operation& operation : operations()) {
    if (count++ % across > 0) ImGui::SameLine(0, scaled(2));
    ImGui::BeginDisabled(!scene.can_become(operation));
    if (toggle_button(operation.title.c_str(), &operation == &scene.operation(), width))
      scene.choose_operation(operation.name);
    ImGui::EndDisabled();
    const bool primitive = operation.role == Operation::Role::primitive;
    explain(
        "filter/" + operation.name,
        operation.summary +
            (primitive ? " Here it works on the picture's grey levels, and can only end a chain."
                       : ""));
  }
  ImGui::PopStyleVar();
  ImGui::Spacing();
}

void draw_image_parameter(Playground& playground, FileDialog& dialog, const Parameter& parameter,
                          const Image& image) {
  Scene& scene = playground.scene;
  if (image.empty() && &parameter == scene.dragged_parameter()) {
    text(parameter.drag_hint, colours::accent);
  } else if (image.empty()) {
    if (!ImGui::Button("Choose a file…", {-FLT_MIN, 0})) return;
    dialog.ask_to_open(FileDialog::images("Open an image"), playground.documents.current().file,
                       [&, &operation = scene.operation()](const auto& file) {
                         playground.load_argument(operation, parameter, file);
                       });
  } else if (ImGui::Button(
                 std::format("{}×{}: clear", image.size().width, image.size().height).c_str(),
                 {-FLT_MIN, 0})) {
    scene.set_argument(parameter.name, Image());
  }
}

/// For an image that is pasted.
void draw_lasso_button(const Desk& desk, const Parameter& parameter) {
  field_label("");
  const bool clicked = ImGui::Button("Lasso from a photo…", {-FLT_MIN, 0});
  explain("lasso", "Open a second photo, and draw around the part that you want to paste");
  if (!clicked) return;
  const auto paste =
      std::bind_front(&Playground::paste, &desk.playground,
                      std::cref(desk.playground.scene.operation()), std::cref(parameter));
  Documents& documents = desk.playground.documents;
  desk.dialog.ask_to_open(FileDialog::images("Open the photo to take a part from"),
                          documents.current().file,
                          [&documents, &lasso = desk.lasso, paste](const auto& file) {
                            documents.read(file, [&, paste](const Image& photo) {
                              lasso.open(photo, documents.current().working.size(), paste);
                            });
                          });
}

void draw_clicks(Scene& scene, const Parameter& parameter, const Points& clicks) {
  if (clicks.empty()) {
    text(parameter.drag_hint, colours::accent);
  } else if (ImGui::Button(
                 std::format("{}: clear##{}", counted(clicks.size(), "click"), parameter.name)
                     .c_str(),
                 {-FLT_MIN, 0})) {
    scene.set_argument(parameter.name, Points());
  }
}

void draw_parameter(Playground& playground, FileDialog& dialog, const Parameter& parameter,
                    const Value& value) {
  Scene& scene = playground.scene;
  constexpr ImGuiSliderFlags clamped = ImGuiSliderFlags_AlwaysClamp;
  const std::string id = "parameter/" + parameter.name;
  const std::string label = "##" + id;
  // A range over several powers of ten would crowd its useful values into the first pixels.
  const bool wide = parameter.minimum > 0 && parameter.maximum / parameter.minimum >= 100;
  const ImGuiSliderFlags flags = wide ? clamped | ImGuiSliderFlags_Logarithmic : clamped;
  field_label(parameter.name);
  switch (parameter.type) {
    case Parameter::Type::integer:
      if (int number = std::get<int>(value);
          ImGui::SliderInt(label.c_str(), &number, static_cast<int>(parameter.minimum),
                           static_cast<int>(parameter.maximum), "%d", flags)) {
        scene.set_argument(parameter.name, number);
      }
      break;
    case Parameter::Type::real:
      if (double number = std::get<double>(value);
          ImGui::SliderScalar(label.c_str(), ImGuiDataType_Double, &number, &parameter.minimum,
                              &parameter.maximum, "%.2f", flags)) {
        scene.set_argument(parameter.name, clamp_to(number, parameter.minimum, parameter.maximum));
      }
      break;
    case Parameter::Type::choice:
      if (const auto choice =
              pick(id, std::get<std::string>(value), parameter.choices, parameter.help)) {
        scene.set_argument(parameter.name, *choice);
      }
      return;
    case Parameter::Type::point:
      text(to_string(value) +
               (&parameter == scene.dragged_parameter() ? ": " + parameter.drag_hint : ""),
           colours::accent);
      break;
    case Parameter::Type::points: draw_clicks(scene, parameter, std::get<Points>(value)); break;
    case Parameter::Type::image:
      draw_image_parameter(playground, dialog, parameter, std::get<Image>(value));
      break;
  }
  explain(id, parameter.help);
}

std::string why_not_here(const Scene& scene, const Version& version) {
  return why_not_on(scene.device_for(version), version);
}

void choose_or_explain(Playground& playground, const Version& version) {
  if (const std::string why = why_not_here(playground.scene, version); !why.empty()) {
    playground.notice.inform(std::format("{} {}", version.name, why));
  } else {
    playground.scene.choose_version(version);
  }
}

void draw_version(Playground& playground, const Version& version, int number) {
  const Scene& scene = playground.scene;
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const std::string id = "version/" + version.name;

  const bool clicked = row(id.c_str(), "", &version == &scene.version());
  explain(id, ImGui::IsItemHovered()
                  ? std::format("{}\n\n{}", explanation_of(version.file),
                                version.own ? version.name : "kernels/" + version.file)
                  : "");
  ImGui::BeginDisabled(!why_not_here(scene, version).empty());
  if (number <= 10)
    text_at(start + ImVec2(scaled(2), 0), {0, 0}, std::to_string(number % 10), colours::dim);
  text_at(start + ImVec2(scaled(24), 0), {0, 0}, shortened(version.name, width - scaled(84)));
  constexpr std::array kinds{"CPU", "CUDA", "library"};
  text_at(start + ImVec2(width - scaled(2), 0), {1, 0},
          version.own ? "yours" : kinds.at(static_cast<size_t>(version.kind)),
          colours::of(version.kind));
  ImGui::EndDisabled();
  if (clicked) choose_or_explain(playground, version);
}

void draw_version_settings(Scene& scene) {
  const Version& version = scene.version();
  const Step step = scene.step();
  if (step.block_size > 0) {
    std::vector<std::string> sizes;
    for (const int threads : version.notable_block_sizes())
      sizes.push_back(counted(threads, "thread"));
    field_label("block size");
    const auto size = pick("block", counted(step.block_size, "thread"), sizes,
                           "Threads a block, among the sizes at which this version is right");
    if (size) scene.choose_block_size(std::stoi(*size));
  }
  for (const std::string& stage : version.stage_choices) {
    std::vector<std::string> names;
    for (const Version& choice : versions_of(stage)) {
      if (choice.needs_gpu() && !choice.own) names.push_back(choice.name);
    }
    field_label(stage);
    const auto name =
        pick("stage/" + stage, step.stage_versions.at(stage), names,
             std::format("The version of the {} stage. {}", stage, find_operation(stage).summary));
    if (name) scene.choose_stage_version(stage, *name);
  }
}

void draw_edit_button(const Desk& desk) {
  const Version& version = desk.playground.scene.version();
  const HeadingButtons buttons({"Edit a copy"});
  if (!button("Edit a copy", "edit a copy",
              "Save the chosen CUDA version as a file of your own, which joins the ladder",
              version.kind == Version::Kind::cuda)) {
    return;
  }
  const std::string name = version.own
                               ? "copy-of-" + version.name
                               : std::format("my-{}-{}.cu", version.operation, version.name);
  desk.dialog.ask_to_save({"Save the copy", {".cu"}}, name, [desk, &version](const auto& file) {
    desk.workbench.edit_copy(version, file);
  });
}

void draw_work_size(Documents& documents) {
  heading("WORK SIZE");
  const float width = segment_width(work_sizes.size());
  for (size_t i = 0; i < work_sizes.size(); ++i) {
    const WorkSize& size = work_sizes.at(i);
    if (i > 0) ImGui::SameLine(0, scaled(2));
    if (toggle_button(size.name, documents.work_size() == i, width)) documents.set_work_size(i);
    explain(std::format("size/{}", size.name),
            i == 0
                ? "The picture as it is"
                : std::format(
                      "Resample the picture to as many pixels as {}×{}, keeping its shape. A small "
                      "one shows only the cost of a launch.",
                      size.like.width, size.like.height));
  }
}

}  // namespace

void answer_version_keys(Playground& playground) {
  Scene& scene = playground.scene;
  if (key_pressed(ImGuiKey_Tab)) scene.select((scene.selected() + 1) % scene.length());
  const std::vector<Version>& versions = versions_of(scene.operation().name);
  for (int number = 1; number <= std::min(10, static_cast<int>(versions.size())); ++number) {
    if (key_pressed(ImGuiKey_0 + number % 10) || key_pressed(ImGuiKey_Keypad0 + number % 10))
      choose_or_explain(playground, versions[number - 1]);
  }
}

void draw_controls(const Desk& desk) {
  Playground& playground = desk.playground;
  Scene& scene = playground.scene;
  draw_layer_list(playground.documents);
  draw_chain(playground);
  draw_operations(scene);
  const Step step = scene.step();
  for (const Parameter& parameter : scene.operation().parameters) {
    if (!parameter.applies_to(scene.method())) continue;
    draw_parameter(playground, desk.dialog, parameter, step.arguments.at(parameter.name));
    if (parameter.stand_in != nullptr) draw_lasso_button(desk, parameter);
  }
  draw_work_size(playground.documents);
  const Document& document = playground.documents.current();
  const bool is_enlarged = document.working.size().area() > 2 * document.original.size().area();
  for (const Parameter& parameter : scene.operation().parameters) {
    if (!is_enlarged || parameter.enlarged_warning.empty() || !parameter.applies_to(scene.method()))
      continue;
    const FontScope font(FontScope::small);
    wrapped_text(parameter.enlarged_warning, colours::warm);
  }

  heading("VERSION");
  draw_edit_button(desk);
  int number = 0;
  for (const Version& version : versions_of(scene.operation().name))
    draw_version(playground, version, ++number);
  ImGui::Spacing();
  draw_version_settings(scene);

  heading("THE IDEA");
  const FontScope font(FontScope::small);
  wrapped_text(explanation_of(scene.version().file));
}

}  // namespace warplens::gui
