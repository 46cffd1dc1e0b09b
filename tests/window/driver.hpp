// Runs the real window in the test's own process, on a virtual X server, and works it from outside
// with xdotool. Tests then read the window's state and its pixels.
#pragma once

#include <functional>
#include <optional>

#include "gui/application.hpp"
#include "gui/widgets/widgets.hpp"
#include "support/images.hpp"
#include "support/process.hpp"

namespace warplens::test {

class WindowTest : public testing::Test {
 protected:
  void SetUp() override;

  /// Opens the window, and waits for its first checked result.
  void start(gui::Start options = {});
  void close() { application_.reset(); }

  /// Draws frames until the condition holds, and throws if two minutes pass first.
  void until(const std::string& what, const std::function<bool()>& condition);
  /// Until the picture is that of the scene, and has its verdict.
  void settle();

  void xdotool(const std::vector<std::string>& arguments);
  void move_to(ImVec2 point);
  void click(const std::string& landmark);
  void drag(ImVec2 from, ImVec2 to, const char* button = "1");
  void press(const std::string& keys) { xdotool({"key", keys}); }
  /// Types into the field that has the focus, and presses Return.
  void enter(const std::string& words);
  /// As a file manager does, by the XDND protocol.
  void drop(const std::vector<std::string>& files);

  static bool sees(const std::string& landmark) { return gui::landmarks().contains(landmark); }
  gui::Rectangle place_of(const std::string& landmark);
  /// Where a point of the image lies in the window, in the left or only pane.
  ImVec2 on_screen(ImVec2 in_image);
  Rgba colour_at(ImVec2 in_window);

  [[nodiscard]] const gui::Playground& playground() const { return application_->playground(); }
  [[nodiscard]] const gui::Document& document() const { return playground().document; }
  [[nodiscard]] const gui::Runs& runs() const { return playground().runs; }
  [[nodiscard]] const gui::Notice& notice() const { return playground().window.notice; }
  [[nodiscard]] const gui::Display& display() const { return application_->display(); }
  [[nodiscard]] const gui::PageSet& pages() const { return application_->pages(); }
  [[nodiscard]] const gui::Classroom& classroom() const { return application_->classroom(); }
  [[nodiscard]] const gui::Appearance& appearance() const { return playground().window.appearance; }
  [[nodiscard]] const gui::SourceFiles& source_files() const { return playground().source_files; }
  Image screenshot() { return application_->screenshot(); }
  [[nodiscard]] const StepReport& shown() const;
  /// Saves an image in the test's folder, and returns its path.
  std::string file_of(const std::string& name, const Image& image);

  /// They are laid out and not painted, which is slow where OpenGL is software. `settle` paints
  /// one.
  void draw_frames(int count);
  gui::Application& application() { return *application_; }
  /// A test of another window than the one that `start` opens updates its own.
  virtual void update_window() { application_->update(); }

  TemporaryFolder folder;
  std::string screen = "1920x1080";
  bool uses_stored_size = false;

 private:
  std::optional<Process> server_;
  std::unique_ptr<gui::Application> application_;
};

}  // namespace warplens::test
