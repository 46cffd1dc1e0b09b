#include "gui/pages/warp_page.hpp"

#include <format>
#include <utility>

#include "core/convert.hpp"
#include "gui/widgets/widgets.hpp"
#include "simulator/wording.hpp"
#include "user_code/kernel_sources.hpp"

namespace warplens::gui {

struct WarpPage::Mapped {
  StepReport report;
  Simulated simulated;
  bool is_output = false;  ///< Or else blocks are mapped by what they read.
  Image input;
  Image blocks;  ///< The picture, tinted block by block.

  static Mapped of(const Subject& subject, Runner& runner, const CancelToken& cancel);
  Followed follow(Point pixel, Runner& runner, const CancelToken& cancel) const;
};

namespace {

/// Neighbours take different tints, and a pixel that no thread touched is dimmed.
Image tint_by_block(const Image& picture, const Simulated& simulated) {
  constexpr std::array<float3, 4> tints{
      {{40, 110, 255}, {255, 255, 255}, {0, 0, 0}, {190, 90, 200}}};
  const auto owners = simulated.owners.view<const uint32_t>();
  const auto pixels = picture.view<const uchar4>();
  if (picture.size() != simulated.owners.size()) throw Error("its result is no picture");
  uint32_t last_owner = 0;
  size_t tint = 0;
  return draw_slide(picture.size(), 1, [&](int x, int y) -> uchar4 {
    const uchar4 pixel = pixels.at(x, y);
    if (owners.at(x, y) == 0)
      return {to_byte(pixel.x * 0.3F), to_byte(pixel.y * 0.3F), to_byte(pixel.z * 0.3F), 255};
    if (std::exchange(last_owner, owners.at(x, y)) != owners.at(x, y)) {
      const sim::Triple block = block_at(simulated, {x, y}).value_or(sim::BlockChoice{}).block;
      tint = (block[0] + 2 * block[1]) % tints.size();
    }
    const auto mixed = [](uint8_t level, float with) {
      return to_byte(0.65F * level + 0.35F * with);
    };
    return {mixed(pixel.x, tints[tint].x), mixed(pixel.y, tints[tint].y),
            mixed(pixel.z, tints[tint].z), 255};
  });
}

Box box_around(const std::vector<Point>& pixels) {
  const auto [left, right] = std::ranges::minmax(pixels, {}, &Point::x);
  return {left.x, pixels.front().y, right.x + 1, pixels.back().y + 1};
}

std::string describe_story(const WarpPage::Followed& followed, Point pixel, bool is_output) {
  const PixelStory& story = followed.story;
  const size_t read = story.read_by_thread.size();
  std::string reading = std::format("It read {} of the input, and its block read {}.",
                                    counted(read, "pixel"), story.read_by_block.size());
  if (story.read_by_block.empty()) reading = "Its block did not read the input.";
  return std::format(
      "Pixel ({}, {}) was {} by thread {}, lane {} of warp {}, in block {} of {}. {}", pixel.x,
      pixel.y, is_output ? "written" : "read", sim::describe(story.thread), story.lane, story.warp,
      sim::describe(followed.block.block), followed.launch.kernel, reading);
}

void draw_warp_buttons(Navigation& navigation) {
  if (toggle_button("Close up", navigation.close_up)) navigation.close_up = !navigation.close_up;
  explain("close up", "Zoom to the chosen block. The wheel zooms too, and a drag pans.");
  ImGui::SameLine(0, scaled(2));
  if (button("Step through", "warps/debug", "Open this pixel's thread in the debugger"))
    navigation.debug({});
  ImGui::SameLine(0, scaled(16));
  text("Click a pixel on the right.", colours::dim);
}

}  // namespace

WarpPage::Mapped WarpPage::Mapped::of(const Subject& subject, Runner& runner,
                                      const CancelToken& cancel) {
  Request request = subject.simulated_request();
  request.simulation.map_blocks = request.results.illustrate = true;
  Mapped mapped;
  mapped.report = run_for_answer(runner, request, cancel);
  mapped.simulated = mapped.report.simulated.value_or(Simulated{});
  mapped.is_output = mapped_region(mapped.simulated.regions).is_output;
  mapped.input = convert(mapped.report.source, Format::rgba8);
  const Image& result = mapped.report.shown_picture();
  const bool shows_result = mapped.is_output && !result.empty();
  mapped.blocks =
      tint_by_block(shows_result ? convert(result, Format::rgba8) : mapped.input, mapped.simulated);
  return mapped;
}

WarpPage::Followed WarpPage::Mapped::follow(Point pixel, Runner& runner,
                                            const CancelToken& cancel) const {
  const std::optional<sim::BlockChoice> block = block_at(simulated, pixel);
  if (!block)
    throw Error("no thread wrote this pixel; it was copied or cleared. Click a bright one");
  Request request = Subject{report.source, report.step, Device::simulator()}.simulated_request();
  request.simulation.options.follow = block;
  const Simulated run = run_for_answer(runner, request, cancel).simulated.value_or(Simulated{});
  const std::optional<PixelStory> story =
      run.seen.trace ? story_of(run, *run.seen.trace, pixel) : std::nullopt;
  if (!story)
    throw Error("this block's trace ends before it comes to that pixel; try an earlier one");
  return {*block, run.seen.launches.at(block->launch), *story};
}

void WarpPage::draw(const PageContext& context) {
  const std::shared_ptr<const Followed> before = std::exchange(followed_, nullptr);
  if (!can_be_simulated(context.subject)) return;
  const auto mapped = context.queries->ask(Mapped::of, context.subject);
  if (!is_ready(mapped)) return;

  const Size size = mapped.value->blocks.size();
  Navigation& navigation = *context.navigation;
  const Point pixel = pixel_at(navigation.pixel, size);
  const auto followed = context.queries->ask(&Mapped::follow, mapped.value, pixel);
  followed_ = followed.value;

  const bool is_plain = are_details_hidden();
  if (is_plain) {
    text("Pixel to warp", colours::dim);
  } else {
    draw_warp_buttons(navigation);
  }
  if (followed_ && (followed_ != before || navigation != turned_to_))
    turn_to(followed_->story, navigation);
  const std::string origin = describe_simulation(mapped.value->report, context.document->picture);
  draw_origin(origin, colours::simulated);
  // A class sees the warp's accesses only in a step that names one.
  const bool has_accesses = !is_plain || !navigation.access.empty();
  draw_pictures(*mapped.value, pixel, navigation.pixel,
                ImGui::GetContentRegionAvail().y * (has_accesses ? 0.47F : 1));
  if (!has_accesses || !is_ready(followed)) return;
  const auto is_named = [&](const sim::TracedAccess& access) {
    return describe_kind(access) == navigation.access;
  };
  if (std::ranges::any_of(followed.value->story.accesses, is_named)) mark("named access");
  if (!is_plain)
    wrapped_text(describe_story(*followed.value, pixel, mapped.value->is_output), colours::text);
  draw_accesses(*followed.value, origin, context.hidden_answers == HiddenAnswers::asking);
}

void WarpPage::turn_to(const PixelStory& story, const Navigation& navigation) {
  const Navigation before = std::exchange(turned_to_, navigation);
  list_.turn_to(story.accesses, navigation.access);
  if (before.close_up != navigation.close_up ||
      (navigation.close_up && story.read_by_block.empty())) {
    input_pane_.fit();
    output_pane_.fit();
  }
  if (!navigation.close_up) return;
  output_pane_.look_at(box_around(story.of_block));
  if (!story.read_by_block.empty()) input_pane_.look_at(box_around(story.read_by_block));
}

void WarpPage::draw_pictures(const Mapped& mapped, Point pixel, Share& chosen, float height) {
  constexpr ImVec4 of_block = colours::rgb(0x1060ff, 0.6F);
  const ImVec2 size((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2,
                    height);
  input_pane_.draw("read pixels", mapped.input, size);
  if (followed_) {
    const PixelStory& story = followed_->story;
    input_pane_.fill_pixels(story.read_by_block, of_block);
    input_pane_.fill_pixels(story.read_by_thread, colours::rgb(0xffffff, 0.85F));
    // A ring helps to find a few pixels, and not those that are strewn over the picture.
    const Box read = story.read_by_thread.empty() ? Box{} : box_around(story.read_by_thread);
    const int extent = std::max(read.right - read.left, read.bottom - read.top);
    if (extent > 0 && extent < mapped.input.size().width / 8 && input_pane_.is_fitted())
      input_pane_.draw_ring(read);
  }
  input_pane_.draw_label("Read: blue by the block, white by the thread");

  ImGui::SameLine();
  if (const std::optional<Point> clicked = output_pane_.draw("block pixels", mapped.blocks, size))
    chosen = share_of(*clicked, mapped.blocks.size());
  if (followed_) {
    output_pane_.fill_pixels(followed_->story.of_block, of_block);
    output_pane_.fill_pixels(followed_->story.of_warp, colours::rgb(0xf5e342));
  }
  output_pane_.fill_pixels({pixel}, colours::white);
  output_pane_.draw_ring({pixel.x, pixel.y, pixel.x + 1, pixel.y + 1});
  output_pane_.draw_label(std::format("{}: blue by the block, yellow by the warp",
                                      mapped.is_output ? "Written" : "Read"));
}

void WarpPage::draw_accesses(const Followed& followed, const std::string& origin,
                             bool hides_other_costs) {
  const std::vector<sim::TracedAccess>& accesses = followed.story.accesses;
  list_.draw(accesses, {scaled(250), 0}, {.hides_other_costs = hides_other_costs});
  ImGui::SameLine(0, scaled(14));
  draw_access(accesses.at(list_.chosen()), kernel_source(sim::short_path(followed.launch.file)),
              {followed.launch.kernel, origin, followed.story.lane});
}

}  // namespace warplens::gui
