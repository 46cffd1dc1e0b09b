// The controls of a video, and how well the chain keeps up with it.
#include <cmath>
#include <format>

#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

std::string format_video_time(double seconds) {
  const long tenths = std::lround(10 * std::max(seconds, 0.0));
  return std::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

void draw_position(const Video& video, VideoPlayer& player, const PictureLoader& loader) {
  // The slider stays where it was put until that frame has come.
  float& position = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("position"));
  if (!loader.is_busy()) position = static_cast<float>(player.seconds());
  const std::string label = format_video_time(position) + " of " + format_video_time(video.seconds);
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - scaled(76));
  float wanted = position;
  ImGui::SliderFloat("##position", &wanted, 0, static_cast<float>(video.seconds), label.c_str(),
                     ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  const bool has_moved =
      ImGui::IsItemActivated() || (ImGui::IsItemActive() && ImGui::GetIO().MouseDelta.x != 0);
  explain("video/position", "Go to another time in the video");
  ImGui::SameLine();
  ImGui::Checkbox("Loop", &player.loops);
  explain("video/loop", "Start again at the end");
  if (!has_moved) return;
  position = wanted;
  player.seek(wanted);
}

/// On the line of the tabs.
void draw_transport(const Video& video, VideoPlayer& player, const PictureLoader& loader) {
  ImGui::SameLine(0, scaled(22));
  const bool is_pressed = toggle_button(player.is_playing() ? "Pause###play" : "Play###play",
                                        player.is_playing(), scaled(64));
  explain("video/play",
          "Play or pause (Space). A paused frame is an ordinary picture for every view.");
  if ((is_pressed || key_pressed(ImGuiKey_Space)) && player.is_playing()) {
    player.pause();
  } else if (is_pressed || key_pressed(ImGuiKey_Space)) {
    player.play();
  }
  ImGui::SameLine();
  if (video.seconds > 0) {
    draw_position(video, player, loader);
  } else {
    text(video.kind == Video::Kind::camera ? "Camera" : format_video_time(player.seconds()),
         colours::dim);
  }
}

void draw_frame_rate(const FrameStatistics::Figures& figures, VideoPlayer& player) {
  const VideoPlayer::Setting& setting = player.setting();
  const FrameStatistics& statistics = player.statistics();
  const double wanted = setting.video->frames_per_second;
  {
    const FontScope font(46, FontScope::Weight::bold);
    text(std::format("{:.{}f}", figures.frames_per_second, figures.frames_per_second < 9.5 ? 1 : 0),
         figures.frames_per_second > 0.95 * wanted ? colours::good : colours::bad);
  }
  explain("video/rate", "The frames that reached the screen in the last half second");
  text(std::format("of {:.4g} frames per second", wanted));
  text(std::format("{} dropped, {} shown", statistics.dropped(), statistics.shown()), colours::dim);
  explain("video/dropped",
          "Since the chain last changed. A frame is dropped if the next one is already due.");
  {
    const FontScope font(FontScope::small);
    if (setting.device.is_simulator()) {
      text("Simulated, at a reduced size", colours::dim);
    } else if (figures.screen_is_too_slow) {
      text("The screen cannot keep up", colours::warm);
      explain(
          "video/slow screen",
          "Frames are filtered faster than the window is drawn. A smaller window is drawn faster.");
    } else {
      text("The version takes " + format_time(figures.kernel_microseconds), colours::dim);
    }
  }
  if (setting.device.is_simulator()) return;
  const char* noun = setting.name_of_row();
  if (toggle_button(counted(1, noun).c_str(), !player.overlaps, segment_width(2)))
    player.overlaps = false;
  explain("video/one stream", "Finish each frame before the next begins");
  ImGui::SameLine(0, scaled(2));
  if (toggle_button(counted(VideoPlayer::several_streams, noun).c_str(), player.overlaps,
                    ImGui::GetContentRegionAvail().x))
    player.overlaps = true;
  explain(
      "video/several streams",
      "Work on several frames at once, so that one is read or copied while another is filtered");
}

}  // namespace

bool draw_video_sources(PictureLoader& loader) {
  const bool wants_sample =
      button("Moving sample", "video/sample", "Play a short video that Warplens draws");
  ImGui::SameLine();
  const bool wants_camera =
      button("Camera", "video/camera",
             "Open the first camera. For another, open its device, such as /dev/video2.");
  if (wants_sample) loader.open_moving_sample();
  if (wants_camera) loader.open(std::vector<std::filesystem::path>{"/dev/video0"});
  return wants_sample || wants_camera;
}

void draw_video_panel(const Picture& picture, VideoPlayer& player, PictureLoader& loader) {
  if (!picture.video) {
    ImGui::Spacing();
    wrapped_text(
        "Open a video file as you open a picture, or choose one of these. The chain then runs on "
        "every frame.");
    draw_video_sources(loader);
    return;
  }
  draw_transport(*picture.video, player, loader);
  ImGui::Spacing();
  const std::optional<FrameStatistics::Figures>& figures = player.statistics().figures();
  if (!figures || player.setting().video != picture.video) {
    wrapped_text(player.is_playing() ? "Measuring…"
                                     : "Play the video to see whether the chain keeps up with it.");
    return;
  }
  const auto column = [](const char* name, float width, const auto& draw) {
    ImGui::BeginChild(name, {width, 0}, ImGuiChildFlags_None, ImGuiWindowFlags_NoScrollbar);
    draw();
    ImGui::EndChild();
    ImGui::SameLine(0, scaled(22));
  };
  column("rate", scaled(200), [&] { draw_frame_rate(*figures, player); });
  column("budget", ImGui::GetContentRegionAvail().x * 0.44F,
         [&] { draw_frame_budget(*figures, player.setting()); });
  column("streams", 0, [&] { draw_stream_timeline(*figures, player.setting()); });
}

}  // namespace warplens::gui
