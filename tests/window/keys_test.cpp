// Shortcuts, on several keyboards.
#include "window/driver.hpp"

namespace warplens::test {
namespace {

class WindowKeys : public WindowTest {
 protected:
  void start_with_layout(const std::string& layout) {
    ASSERT_EQ(Process({"setxkbmap", layout}).wait().exit_code, 0);
    const Image image = random_bits<Format::rgba8>({40, 30}, 1);
    start({.files = {file_of("a.png", image), file_of("b.png", image)},
           .device = Device::cpu(),
           .step = {},
           .window_size = {}});
  }

  /// Presses a key by X's number for its position, with Shift or AltGr if one is given.
  void press_position(int key, int modifier = 0) {
    if (modifier != 0) xdotool({"keydown", std::to_string(modifier)});
    press(std::to_string(key));
    if (modifier != 0) xdotool({"keyup", std::to_string(modifier)});
    settle();
  }

  static constexpr int shift = 50;
  static constexpr int alt_gr = 108;
};

class WindowLayouts : public WindowKeys {
 protected:
  void SetUp() override {
    if (std::getenv("WARPLENS_TEST_DISPLAY") != nullptr)
      GTEST_SKIP() << "It would change that display's keyboard";
    WindowKeys::SetUp();
  }
};

TEST_F(WindowLayouts, OnAGermanKeyboardTheSignsAreWhereTheyArePrinted) {
  start_with_layout("de");
  const float zoom = document().view.zoom();
  press_position(35);  // +, where an American keyboard has ].
  EXPECT_EQ(document().view.zoom(), 2 * zoom);
  EXPECT_EQ(document().picture.title, "a.png");
  press_position(61);  // -
  EXPECT_EQ(document().view.zoom(), zoom);
  press_position(18, alt_gr);  // ], on the 9.
  EXPECT_EQ(document().picture.title, "b.png");
  EXPECT_EQ(shown().step.version, "cpu-threads");
  press_position(29, 37);  // Ctrl+Z, where an American keyboard has Y.
  EXPECT_EQ(document().picture.title, "a.png");
}

TEST_F(WindowLayouts, OnAFrenchKeyboardTheDigitsNeedShift) {
  start_with_layout("fr");
  const float zoom = document().view.zoom();
  press_position(15);  // -, on the 6.
  EXPECT_EQ(document().view.zoom(), zoom / 2);
  EXPECT_EQ(shown().step.version, "cpu-threads");
  press_position(15, shift);
  EXPECT_EQ(shown().step.version, "fused");
}

TEST_F(WindowLayouts, OnARussianKeyboardTheLettersKeepTheirPlaces) {
  start_with_layout("ru");
  press_position(31);  // Where an American keyboard has I.
  EXPECT_EQ(document().view.mode, gui::View::Mode::input);
}

TEST_F(WindowKeys, EscapeClosesAMenuAndNothingElse) {
  start({.files = {file_of("a.png", Image(rgba_image({8, 8}, {{1, 2, 3, 255}})))},
         .device = {},
         .step = Step{"tonemap"},
         .window_size = {}});
  drop({folder / "missing.png"});
  place_of("notice");
  for (const auto& [menu, entry] : {std::pair("recent", "recent/0"),
                                    std::pair("parameter/method", "parameter/method/natural")}) {
    click(menu);
    place_of(entry);
    press("Escape");
    EXPECT_FALSE(sees(entry));
    EXPECT_TRUE(notice().visible());
  }
}

TEST_F(WindowKeys, ADragIsUndoneAndRedoneByKeysAndButtons) {
  start();
  const gui::Rectangle slider = place_of("parameter/radius");
  drag((slider.min + slider.max) / 2, slider.max + ImVec2(20, -5));
  const auto radius = [&] { return document().chain.step().arguments.at("radius"); };
  press("ctrl+z");
  EXPECT_EQ(radius(), Value(4));
  press("ctrl+shift+z");
  EXPECT_EQ(radius(), Value(64));
  click("undo");
  EXPECT_EQ(radius(), Value(4));
  click("redo");
  EXPECT_EQ(radius(), Value(64));
}

using WindowVersionKeys = WindowTest;

TEST_F(WindowVersionKeys, AreTheNumbersOfTheRungsFiles) {
  start();
  click("filter/grey");
  for (const char* key : {"1", "4"}) {
    press(key);
    EXPECT_THAT(document().chain.version().file, testing::StartsWith(std::string("grey/") + key));
  }
  for (const char* version : {"cpu-threads", "cpu-serial", "cpu-threads"}) {
    press("0");
    EXPECT_EQ(document().chain.version().name, version);
  }
}

}  // namespace
}  // namespace warplens::test
