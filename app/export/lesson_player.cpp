#include "export/lesson_player.hpp"

#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <format>
#include <thread>

#include "gui/application.hpp"
#include "gui/pages/side_by_side.hpp"
#include "io/resample.hpp"

namespace warplens::gui {
namespace {

constexpr std::chrono::seconds longest_step{180};
constexpr std::chrono::milliseconds time_for_live_samples{400};
constexpr std::chrono::seconds time_for_frames{2};

void note_missing_glyphs(std::string_view words, std::set<std::string>& missing) {
  while (!words.empty()) {
    unsigned letter = 0;
    const int bytes = ImTextCharFromUtf8(&letter, words.data(), words.data() + words.size());
    const bool is_drawn =
        letter != IM_UNICODE_CODEPOINT_INVALID &&
        ImGui::GetIO().Fonts->Fonts[0]->IsGlyphInFont(static_cast<ImWchar>(letter));
    if (letter > ' ' && !is_drawn) missing.emplace(words.substr(0, bytes));
    words.remove_prefix(bytes);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): the reader limits the depth.
void note_missing_glyphs(const LessonText& text, std::set<std::string>& missing) {
  for (const Block& block : text) {
    for (const Phrase& phrase : block.phrases) note_missing_glyphs(phrase.words, missing);
    note_missing_glyphs(block.children, missing);
  }
}

/// The characters that no font has, also in the paragraphs for another device.
std::set<std::string> missing_glyphs_of(const LessonScreen& screen, const StepText& shown) {
  std::set<std::string> missing;
  for (const LessonText* text : {&screen.headline, &screen.text, &screen.notes, &shown.question})
    note_missing_glyphs(*text, missing);
  note_missing_glyphs(shown.title, missing);
  for (const std::string& choice : shown.choices) note_missing_glyphs(choice, missing);
  return missing;
}

class LessonPlayer {
 public:
  explicit LessonPlayer(const PlayOptions& options)
      : application_({.files = {},
                      .device = options.device,
                      .step = {},
                      .window_size = options.window_size,
                      .theme = Theme::light,
                      .presenting = true,
                      .is_offscreen = true}) {
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouse;
  }

  Classroom& classroom() { return application_.classroom(); }

  PlayedScreen play_screen() {
    const bool has_settled = await_screen();
    const Image window = application_.screenshot();
    PlayedScreen screen{application_.layout().lesson_panel.step_text()};
    screen.find = classroom().scene().navigation.find;
    note_exhibit(screen, window);
    if (has_settled) {
      note_problems(screen);
    } else {
      screen.problems.push_back(std::format("it was not ready after {} s", longest_step.count()));
    }
    return screen;
  }

 private:
  [[nodiscard]] const Playground& playground() const { return application_.playground(); }

  [[nodiscard]] bool is_quiet() const {
    const VideoPlayer& player = playground().player;
    return playground().runs.is_settled() && !playground().source_files.is_building() &&
           !application_.pages().queries.is_busy() && !landmarks().contains("figure/waiting") &&
           (!player.is_playing() || player.statistics().figures());
  }

  bool await_screen() {
    const Clock::time_point deadline = Clock::now() + longest_step;
    Clock::time_point busy_at = Clock::now();
    for (int quiet_frames = 0; Clock::now() < deadline;) {
      glfwPostEmptyEvent();
      application_.update();
      quiet_frames = is_quiet() ? quiet_frames + 1 : 0;
      if (quiet_frames == 0) busy_at = Clock::now();
      Clock::duration wanted{};
      if (playground().window.navigation.shows_live_times() && !playground().runs.is_simulated())
        wanted = time_for_live_samples;
      if (playground().player.is_playing()) wanted = time_for_frames;
      if (quiet_frames > 4 && Clock::now() - busy_at >= wanted) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
  }

  void note_exhibit(PlayedScreen& screen, const Image& window) {
    const Exhibit& exhibit = classroom().screen().exhibit;
    if (exhibit.kind == Exhibit::Kind::picture) screen.view = exhibit.picture;
    if (classroom().exhibit() == Exhibit::Kind::listing)
      screen.sources = {source_of_listing(exhibit)};
    if (exhibit.kind != Exhibit::Kind::run) return;

    const Navigation& navigation = playground().window.navigation;
    const Chain& chain = playground().document.chain;
    const Version& version = chain.version();
    screen.description =
        std::format("{}: {}", navigation.view_name(), describe_steps(chain.steps()));
    if (version.needs_gpu())
      screen.whole_file = {file_name_of(version), code_lines_of(version.file)};
    if (navigation.page == Page::source && navigation.source_tab == Navigation::SourceTab::code) {
      note_sources(screen, version, navigation);
      // The text may speak of the counts in the margin, which only a picture has.
      if (navigation.kernel_only || screen.sources.size() > 1 || !version.needs_gpu()) return;
      screen.sources.clear();
    }
    screen.has_small_print = navigation.page != Page::picture && navigation.page != Page::inside;
    // The window's units are its pixels, but for a dense Wayland screen.
    const Rectangle area = application_.layout().work_area();
    const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
    const ImVec2 corner = area.min * scale;
    const ImVec2 size = (area.max - area.min - ImVec2(0, 1)) * scale;
    screen.view = crop(window, static_cast<int>(corner.x), static_cast<int>(corner.y),
                       {static_cast<int>(size.x), static_cast<int>(size.y)});
  }

  void note_sources(PlayedScreen& screen, const Version& version, const Navigation& navigation) {
    const Version* other = version_beside(version, navigation);
    if (other == nullptr) {
      screen.sources = {source_for_lesson(version, navigation)};
      return;
    }
    std::ranges::copy(sources_side_by_side(*other, version), std::back_inserter(screen.sources));
    if (classroom().is_asking()) return;
    for (const Version* each : {other, &version}) {
      screen.times.push_back(time_of_version(*each, application_.layout().figure_sources()));
      const std::set<Origin>& origins = screen.times.back().value.origins;
      screen.text.origins.insert(origins.begin(), origins.end());
    }
  }

  void note_problems(PlayedScreen& screen) {
    std::vector<std::string>& problems = screen.problems;
    const Runs& runs = playground().runs;
    const Navigation& navigation = playground().window.navigation;
    for (const std::string& failure : screen.text.failures)
      problems.push_back("a figure is unknown: " + failure);
    screen.overflows = landmarks().contains("lesson/overflow");
    screen.missing_glyphs = missing_glyphs_of(classroom().screen(), screen.text);
    const bool is_looked_for = !screen.sources.empty() || navigation.page == Page::source;
    if (!screen.find.empty() && is_looked_for && !landmarks().contains("found line"))
      problems.push_back(std::format("no line on screen holds '{}'", screen.find));
    if (classroom().screen().exhibit.kind != Exhibit::Kind::run) return;
    const auto holds_it = [&](const CodeLine& line) {
      return line.text.find(screen.find) != std::string::npos;
    };
    if (navigation.page == Page::debug && screen.whole_file &&
        std::ranges::none_of(screen.whole_file->lines, holds_it))
      problems.push_back(
          std::format("no line of {} holds '{}'", screen.whole_file->title, screen.find));
    // The debugger is there for runs that fail, and a text may be about a refusal.
    const bool may_fail = navigation.page == Page::debug || screen.text.tells_of_problem;
    if (!runs.run_problem().empty() && !may_fail) {
      problems.push_back("its run fails: " + runs.run_problem());
    } else if (landmarks().contains("problem")) {
      problems.emplace_back("its view has nothing to show for this version");
    } else if (navigation.slide < classroom().scene().navigation.slide) {
      problems.push_back(std::format("its last slide is number {}", navigation.slide));
    } else if (navigation.page == Page::warps && !navigation.access.empty() &&
               !landmarks().contains("named access")) {
      problems.push_back(std::format("its warp makes no {}", navigation.access));
    }
  }

  Application application_;
};

}  // namespace

std::vector<PlayedStep> play_lesson(const Lesson& lesson, const PlayOptions& options) {
  LessonPlayer player(options);
  player.classroom().begin(lesson, 0);
  std::vector<PlayedStep> steps;
  for (size_t i = 0; i < lesson.steps.size(); ++i) {
    if (options.on_step) options.on_step(i);
    if (i > 0) player.classroom().next();
    steps.push_back({player.play_screen()});
    if (!lesson.steps[i].answer) continue;
    player.classroom().next();
    steps.back().answer = player.play_screen();
  }
  return steps;
}

}  // namespace warplens::gui
