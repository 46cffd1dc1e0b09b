// What the image view puts on the screen.
#include "window/driver.hpp"

namespace warplens::test {
namespace {

class WindowViewing : public WindowTest {
 protected:
  WindowViewing() { screen = "3840x2160"; }

  void start_on(const Image& image, const char* name = "picture.png",
                const char* operation = "grey") {
    start({.files = {file_of(name, image)},
           .device = {},
           .step = Step{operation},
           .window_size = {}});
  }

  static constexpr Rgba red{255, 0, 0, 255};
  static constexpr Rgba grey{76, 76, 76, 255};
  const Image red_picture = rgba_image({80, 40}, {{255, 0, 0, 255}});
};

TEST_F(WindowViewing, EachModeShowsTheRightPicture) {
  start_on(red_picture);
  EXPECT_EQ(colour_at(on_screen({20, 20})), red);
  EXPECT_EQ(colour_at(on_screen({60, 20})), grey);
  drag(on_screen({40, 30}), on_screen({70, 30}));
  EXPECT_EQ(colour_at(on_screen({60, 20})), red);
  click("view/Result");
  EXPECT_EQ(colour_at(on_screen({20, 20})), grey);
  press("i");
  EXPECT_EQ(colour_at(on_screen({75, 20})), red);
  click("view/Side by side");
  EXPECT_EQ(colour_at(on_screen({60, 20})), red);
  EXPECT_EQ(colour_at(on_screen({60, 20}) + ImVec2(document().view.divider(), 0)), grey);
}

TEST_F(WindowViewing, DifferenceMarksWhereRoundingDiffersFromTheReference) {
  // The first colour's grey lies on a half, which integer and float arithmetic round apart.
  const Image input = rgba_image({2, 1}, {{0, 0, 250, 255}, {255, 255, 255, 255}});
  ASSERT_NE(values_of<uint8_t>(run_step(input, {"grey", "cpu-serial"}).picture),
            values_of<uint8_t>(run_step(input, {"grey", "cpu-threads"}).picture));
  start_on(input);
  click("version/cpu-threads");
  press("d");
  settle();
  EXPECT_EQ(colour_at(on_screen({0.5F, 0.8F})), (Rgba{0x5c, 0xb3, 0xf2, 255}));
  EXPECT_NEAR(colour_at(on_screen({1.5F, 0.8F}))[2], 76, 1);
}

TEST_F(WindowViewing, ZoomsAtTheCursorPansAndFits) {
  start();
  const gui::View& view = document().view;
  const float fitting = view.zoom();
  const ImVec2 cursor = on_screen({100, 300});
  move_to(cursor);
  xdotool({"click", "--repeat", "5", "--delay", "5", "4"});
  EXPECT_GT(view.zoom(), 2 * fitting);
  EXPECT_NEAR(on_screen({100, 300}).x, cursor.x, 4);
  EXPECT_NEAR(on_screen({100, 300}).y, cursor.y, 4);

  const ImVec2 before = on_screen({100, 300});
  drag(cursor, cursor + ImVec2(-60, -25));
  EXPECT_NEAR(on_screen({100, 300}).x, before.x - 60, 1);
  EXPECT_NEAR(on_screen({100, 300}).y, before.y - 25, 1);
  click("fit");
  EXPECT_EQ(view.zoom(), fitting);
}

TEST_F(WindowViewing, AtActualSizeEveryPixelIsItself) {
  const Image noise = random_bits<Format::rgba8>({51, 31}, 1);
  start_on(noise);
  press("i");
  click("actual size");
  for (const auto& [x, y] : {std::pair{0, 0}, std::pair{17, 9}, std::pair{50, 30}}) {
    Rgba expected = rgba_at(noise, x, y);
    expected[3] = 255;
    EXPECT_EQ(colour_at(on_screen({static_cast<float>(x), static_cast<float>(y)})), expected);
  }
  EXPECT_EQ(gui::describe_pixel(display(), {-1, 0}), "");
}

TEST_F(WindowViewing, LargePixelsAreSharpAndCarryTheirValues) {
  start_on(rgba_image({2, 1}, {{255, 0, 0, 255}, {0, 0, 255, 255}}));
  press("i");
  EXPECT_EQ(colour_at(on_screen({0.98F, 0.2F})), red);
  EXPECT_NE(colour_at(on_screen({0.5F, 0.5F})), red) << "the values are drawn here";
  EXPECT_EQ(gui::describe_pixel(display(), {1.5F, 0.5F}), "x 1, y 0: R 0 G 0 B 255 → 29");
}

TEST_F(WindowViewing, TransparencyShowsACheckerboard) {
  start_on(rgba_image({400, 200}, {{0, 255, 0, 0}}));
  const ImVec2 point = on_screen({300, 100});
  EXPECT_THAT((std::array{colour_at(point), colour_at(point + ImVec2(8, 0))}),
              testing::UnorderedElementsAre(Rgba{204, 204, 204, 255}, Rgba{153, 153, 153, 255}));
}

TEST_F(WindowViewing, ExposureChangesHowAnHdrInputIsShown) {
  start_on(rgba_image({80, 40}, {{128, 128, 128, 255}}), "picture.exr", "tonemap");
  EXPECT_NEAR(colour_at(on_screen({20, 20}))[0], 128, 1);
  const gui::Rectangle slider = place_of("exposure");
  drag((slider.min + slider.max) / 2, slider.max - ImVec2(2, 5));
  EXPECT_EQ(colour_at(on_screen({20, 20}))[0], 255);
}

TEST_F(WindowViewing, TheLayoutHoldsFromSmallToFourK) {
  for (const Size size : {Size{1280, 720}, Size{1920, 1080}, Size{3840, 2160}}) {
    start({.files = {}, .device = {}, .step = Step{"redeye"}, .window_size = size});
    for (const auto& [name, place] : gui::landmarks()) {
      EXPECT_LE(place.max.x, size.width) << name;
      EXPECT_LE(place.max.y, size.height) << name;
    }
    const gui::Rectangle button = place_of("open");
    EXPECT_GT(button.max.y - button.min.y, size.height / 36);
    close();
  }
}

TEST(WindowScale, FollowsTheMonitorAsFarAsTheLayoutFits) {
  EXPECT_EQ(gui::choose_scale({1280, 720}, 1), 1);
  EXPECT_EQ(gui::choose_scale({2560, 1440}, 2), 2);
  EXPECT_EQ(gui::choose_scale({1920, 1080}, 2), 1.5);
  EXPECT_EQ(gui::choose_scale({3840, 2160}, 1), 2.5);
}

}  // namespace
}  // namespace warplens::test
