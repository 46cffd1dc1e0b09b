#include "gui/panels/filter_list.hpp"

#include <cmath>
#include <format>

#include "core/convert.hpp"
#include "embedded/embedded.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

constexpr int buttons_across = 4;

bool is_users_own(const Operation& operation) {
  return versions_of(operation.name)[0].user_code != nullptr;
}

void draw_new_filter_button(const Chain& chain, Dialogs& dialogs) {
  const Operation& chosen = chain.operation();
  const Operation& start =
      chosen.is_plain && !is_users_own(chosen) ? chosen : find_operation("brightness");
  if (ImGui::Button("New filter…", {-FLT_MIN, 0})) dialogs.ask_to_copy(versions_of(start.name)[0]);
  explain("new filter",
          std::format("Write a CUDA kernel of your own. It starts as a copy of {}, or of "
                      "whichever filter with a thumbnail is chosen.",
                      start.title));
}

}  // namespace

void FilterList::draw(Chain& chain, Dialogs& dialogs) {
  const float width = segment_width(buttons_across);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, scaled(2));
  int count = 0;
  for (const Operation* operation : all_operations()) {
    const bool is_chosen = operation->name == chain.operation().name;
    ImGui::PushID(operation->name.c_str());
    ImGui::BeginDisabled(!chain.can_become(*operation));
    bool is_clicked = false;
    if (is_users_own(*operation)) {
      const ImVec2 corner = ImGui::GetCursorScreenPos();
      const float whole = ImGui::GetContentRegionAvail().x;
      is_clicked = toggle_button("##own", is_chosen, whole);
      text_at(corner + ImGui::GetItemRectSize() / 2, {0.5F, 0.5F},
              shortened(operation->title, whole));
    } else {
      if (count++ % buttons_across > 0) ImGui::SameLine(0, scaled(2));
      is_clicked = operation->is_plain ? draw_tile(*operation, is_chosen, width)
                                       : toggle_button(operation->title.c_str(), is_chosen, width);
    }
    if (is_clicked) chain.choose_operation(operation->name);
    ImGui::EndDisabled();
    ImGui::PopID();
    const char* note =
        operation->role == Operation::Role::primitive
            ? " Here it works on the picture's grey levels, and can only end a chain."
            : "";
    explain("filter/" + operation->name,
            (operation->is_plain ? operation->title + ". " : "") + operation->summary + note);
  }
  draw_new_filter_button(chain, dialogs);
  ImGui::PopStyleVar();
  ImGui::Spacing();
}

bool FilterList::draw_tile(const Operation& filter, bool is_chosen, float width) {
  const auto [place, is_new] = thumbnails_.try_emplace(filter.name);
  ImageTexture& texture = place->second;
  if (const std::string file = std::format("gallery/thumbnails/{}.png", filter.name);
      is_new && is_embedded(file))
    texture.load(convert(decode_image(embedded_file(file), file), Format::rgba8));

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(width, std::round(width / 2));
  const bool is_clicked = ImGui::Button("##tile", size);
  ImDrawList& drawing = *ImGui::GetWindowDrawList();
  if (texture.image_id() != 0) {
    drawing.AddImageRounded(ImTextureID{texture.name()}, corner, corner + size, {0, 0}, {1, 1},
                            IM_COL32_WHITE, scaled(3));
  }
  const FontScope font(FontScope::small);
  drawing.AddRectFilled(corner + ImVec2(0, size.y - ImGui::GetFontSize()), corner + size,
                        IM_COL32(0, 0, 0, 170), scaled(3), ImDrawFlags_RoundCornersBottom);
  const float share_that_fits = std::min((width - scaled(4)) / width_of(filter.title), 1.0F);
  ImGui::PushFont(nullptr, ImGui::GetStyle().FontSizeBase * share_that_fits);
  text_at(corner + ImVec2(size.x / 2, size.y), {0.5F, 1}, filter.title, {1, 1, 1, 1});
  ImGui::PopFont();
  if (is_chosen || ImGui::IsItemHovered()) {
    drawing.AddRect(corner, corner + size,
                    ImGui::GetColorU32(is_chosen ? colours::accent : colours::text), scaled(3), 0,
                    scaled(is_chosen ? 3 : 1));
  }
  return is_clicked;
}

}  // namespace warplens::gui
