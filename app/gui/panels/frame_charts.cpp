// Where a frame's time goes, and how the frames overlap. A phase has one colour in both.
#include <algorithm>
#include <format>

#include "gui/panels/panels.hpp"
#include "gui/widgets/drawing.hpp"

namespace warplens::gui {
namespace {

ImVec4 colour_of_phase(Phase phase) {
  switch (phase) {
    case Phase::filter: return colours::accent;
    case Phase::upload:
    case Phase::download: return colours::plum;
    case Phase::wait: return colours::line;
    default: return colours::slate;
  }
}

std::string format_seconds(Seconds time) { return format_time(1e6 * time.count()); }

/// Takes the rest of the window for a chart, and returns its place.
Rectangle claim_chart(const char* name, std::string_view tooltip) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  ImGui::InvisibleButton(name, {std::max(room.x, 1.0F), std::max(room.y, 1.0F)});
  const Rectangle place{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  explain(name, tooltip);
  return place;
}

}  // namespace

void draw_frame_budget(const FrameStatistics::Figures& figures,
                       const VideoPlayer::Setting& setting) {
  struct Bar {
    const char* name;
    Seconds time;
    ImVec4 colour;
  };
  std::vector<Bar> bars;
  for (const Phase phase : {Phase::decode, Phase::upload, Phase::filter, Phase::download}) {
    const auto index = static_cast<size_t>(phase);
    if (figures.phases.at(index) > Seconds(0))
      bars.push_back({phase_names.at(index), figures.phases.at(index), colour_of_phase(phase)});
  }
  bars.push_back({"display", figures.display, colours::slate});

  const Seconds budget(1 / setting.video->frames_per_second);
  const Seconds longest = std::max(1.25 * budget, std::ranges::max(bars, {}, &Bar::time).time);
  const FontScope font(FontScope::small);
  const Rectangle place = claim_chart("video/budget",
                                      "The median time of each stage of a frame. The display waits "
                                      "for a GPU that is busy. With one stream, "
                                      "the stages must fit before the line together. "
                                      "With several, each must fit by itself. The filter's time "
                                      "includes getting its memory and waiting for it.");
  const float left = place.min.x + width_of("download") + scaled(8);
  const float width = place.max.x - scaled(64) - left;
  const float row = std::min(
      (place.max.y - place.min.y - scaled(22)) / static_cast<float>(bars.size()), scaled(34));
  const auto x_of = [&](Seconds time) { return left + width * static_cast<float>(time / longest); };
  float middle = place.min.y + row / 2;
  for (const Bar& bar : bars) {
    text_at({place.min.x, middle}, {0, 0.5F}, bar.name);
    fill_rectangle({{left, middle - row * 0.3F},
                    {std::max(x_of(bar.time), left + scaled(2)), middle + row * 0.3F}},
                   bar.colour, 2);
    text_at({place.max.x, middle}, {1, 0.5F}, format_seconds(bar.time),
            bar.time > budget ? colours::bad : colours::text);
    middle += row;
  }
  const float foot = middle - row / 2;
  fill_rectangle({{x_of(budget), place.min.y}, {x_of(budget) + scaled(1.5F), foot + scaled(3)}},
                 colours::text);
  const std::string label = "a frame lasts " + format_seconds(budget);
  text_at(
      {std::clamp(x_of(budget), place.min.x + width_of(label) / 2,
                  std::max(place.max.x - width_of(label) / 2, place.min.x + width_of(label) / 2)),
       foot + scaled(3)},
      {0.5F, 0}, label, colours::dim);
}

void draw_stream_timeline(const FrameStatistics::Figures& figures,
                          const VideoPlayer::Setting& setting) {
  constexpr size_t most_frames = 6;
  const auto traces = std::span(figures.traces).last(std::min(figures.traces.size(), most_frames));
  const Clock::time_point start = traces.front().log.spans().front().start;
  Clock::time_point end = start;
  for (const FrameTrace& trace : traces) end = std::max(end, trace.log.spans().back().end);

  const FontScope font(FontScope::small);
  const Rectangle place = claim_chart("video/timeline",
                                      "The last few frames over time, in the colours of the bars. "
                                      "Where bars lie above each other, those frames overlapped.");
  const float left = place.min.x + width_of("worker 00") + scaled(8);
  const float row =
      std::min((place.max.y - place.min.y - scaled(22)) / VideoPlayer::several_streams, scaled(44));
  const auto x_of = [&](Clock::time_point time) {
    return left +
           (place.max.x - left) * static_cast<float>(Seconds(time - start) / Seconds(end - start));
  };
  const auto middle_of = [&](int stream) {
    return place.min.y + row * (static_cast<float>(stream) + 0.5F);
  };
  for (int stream = 0; stream < setting.streams; ++stream) {
    text_at({place.min.x, middle_of(stream)}, {0, 0.5F},
            std::format("{} {}", setting.name_of_row(), stream + 1));
    fill_rectangle({{left, middle_of(stream)}, {place.max.x, middle_of(stream) + 1}},
                   colours::line);
  }
  for (const FrameTrace& trace : traces) {
    for (const PhaseSpan& span : trace.log.spans()) {
      const float middle = middle_of(trace.stream);
      fill_rectangle({{x_of(span.start), middle - row * 0.3F},
                      {std::max(x_of(span.end), x_of(span.start) + 1), middle + row * 0.3F}},
                     colour_of_phase(span.phase));
    }
  }
  const float foot = place.min.y + row * static_cast<float>(setting.streams) + scaled(3);
  text_at({left, foot}, {0, 0}, "0", colours::dim);
  text_at({place.max.x, foot}, {1, 0}, format_seconds(end - start), colours::dim);
}

}  // namespace warplens::gui
