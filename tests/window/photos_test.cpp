// What the window offers for people's own photographs: eyes to click, a lasso, and better defaults.
#include "support/drawn_face.hpp"
#include "window/driver.hpp"

namespace warplens::test {
namespace {

class WindowPhotos : public WindowTest {
 protected:
  WindowPhotos() { screen = "1280x720"; }

  void start_with_photo(const Image& photo, const std::string& filter) {
    start({.files = {file_of("photo.png", photo)}, .device = {}, .step = {}, .window_size = {}});
    click("filter/" + filter);
    settle();
  }

  void click_picture(ImVec2 in_image) {
    move_to(on_screen(in_image));
    xdotool({"click", "1"});
    settle();
  }

  [[nodiscard]] int red_at(int x, int y) const {
    return rgba_at(shown().picture.on(Device::cpu()), x, y)[0];
  }
  [[nodiscard]] std::string method() const {
    return to_string(shown().step.arguments.at("method"));
  }
};

TEST_F(WindowPhotos, ClicksFixAndRestoreEyesAndASceneKeepsThem) {
  const Image photo = draw_faces({400, 200}, {{.x = 120, .y = 60, .pupil = 12}}, {{350, 100, 20}});
  start_with_photo(photo, "redeye");
  EXPECT_EQ(shown().summary.text, "2 red eyes were fixed.");
  EXPECT_TRUE(sees("remark"));
  EXPECT_FALSE(sees("eye/3"));

  click_picture({352, 103});
  EXPECT_LT(red_at(350, 100), 40);
  click("eye/3");
  settle();
  EXPECT_EQ(shown().summary.text, "2 red eyes were fixed.")
      << "a click on its ring takes a click back";
  click_picture({352, 103});
  for (const int expected : {205, 22, 205}) {
    click("eye/1");
    settle();
    EXPECT_NEAR(red_at(64, 62), expected, 15);
  }
  const std::string summary = shown().summary.text;
  const SavedScene scene = document().as_scene(playground().window.navigation);
  save_scene(folder / "eyes.toml", scene);

  click("size/1080p");
  settle();
  EXPECT_EQ(shown().summary.text, summary) << "the clicks follow the work size";
  drop({file_of("other.png", photo)});
  until("the other photo", [&] { return document().picture.title == "other.png"; });
  settle();
  EXPECT_EQ(shown().summary.text, "2 red eyes were fixed.");
  drop({folder / "eyes.toml"});
  until("the scene", [&] { return document().picture.title == "photo.png"; });
  settle();
  EXPECT_EQ(shown().summary.text, summary);
  EXPECT_LT(red_at(350, 100), 40);
  EXPECT_GT(red_at(64, 62), 190);
}

TEST_F(WindowPhotos, ALassoAroundPartOfASecondPhotoIsBlendedIn) {
  start_with_photo(rgba_image({600, 400}, {{100, 100, 100, 255}}), "clone");
  EXPECT_EQ(method(), "converged");
  click("lasso");
  enter(file_of("lamp.png", draw_faces({400, 400}, {}, {{200, 200, 40}})));
  place_of("lasso/photo");
  draw_frames(3);
  const gui::Rectangle photo = place_of("lasso/photo");
  const ImVec2 middle = (photo.min + photo.max) / 2;
  move_to(middle + ImVec2(-70, -70));
  xdotool({"mousedown", "1"});
  for (const ImVec2 corner : {ImVec2(70, -70), ImVec2(70, 70), ImVec2(-70, 70)})
    move_to(middle + corner);
  xdotool({"mouseup", "1"});
  click("lasso/paste");
  settle();
  // The lamp is 170 levels redder than its own ground, which has become the picture's grey.
  EXPECT_EQ(red_at(300, 200), 255);
  EXPECT_EQ(rgba_at(shown().picture.on(Device::cpu()), 335, 200), (Rgba{100, 100, 100, 255}));
}

TEST_F(WindowPhotos, NewWorkIsNaturalAndAStoredSceneWithNoMethodIsNot) {
  start_with_photo(rgba_image({60, 40}, {{10, 20, 30, 255}, {90, 80, 70, 255}}), "tonemap");
  EXPECT_EQ(method(), "natural");
  click("suitable sample");
  until("the sample", [&] { return document().picture.is_sample; });
  settle();
  EXPECT_EQ(shown().source.format(), Format::rgba32f);
  EXPECT_EQ(method(), "natural");
  EXPECT_FALSE(sees("remark"));

  write_file_atomically(folder / "old.toml",
                        "format = 1\nkind = \"scene\"\nimage = \"sample:courtyard.exr\"\nchain = { "
                        "op = \"tonemap\" }\n");
  drop({folder / "old.toml"});
  until("the scene", [&] { return method() == "course"; });
  EXPECT_THAT(shown().summary.text, testing::HasSubstr("method=natural"));
  place_of("remark");
}

}  // namespace
}  // namespace warplens::test
