// Videos from file to file, and in the window's player.
#include <csignal>
#include <format>

#include "support/command_line.hpp"
#include "support/playground_test.hpp"
#include "support/videos.hpp"
#include "video/yuv.hpp"

namespace warplens::test {
namespace {

class VideoFiles : public CommandLine {
 protected:
  static std::string entries_of(const std::string& file, const std::string& stream,
                                const std::string& entries) {
    return run_ffmpeg({"-select_streams", stream, "-show_entries", entries, "-of", "default=nw=1",
                       file_word(file)},
                      "ffprobe");
  }
  static std::string sound_of(const std::string& file) {
    return run_ffmpeg({"-i", file_word(file), "-map", "0:a", "-c", "copy", "-f", "md5", "-"});
  }
  [[nodiscard]] Outcome filter(const std::string& input,
                               const std::string& operation = "blur") const {
    return run({"apply", operation, input, "-o", output, "--device", "cpu"});
  }
  [[nodiscard]] bool has_leftovers() const {
    return std::ranges::any_of(std::filesystem::directory_iterator(folder.path()),
                               [&](const auto& entry) {
                                 return entry.path() == output ||
                                        entry.path().filename().string().starts_with(".warplens");
                               });
  }

  std::string output = folder / "result.mp4";
};

TEST_F(VideoFiles, KeepEveryFrameWithItsUnevenTimeAndTheSound) {
  const std::string input =
      make_video(folder / "in.mp4", {"-vf", "select='lt(mod(n,7),4)'", "-fps_mode", "passthrough"});
  const Outcome outcome = filter(input);
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::HasSubstr("16 frames"));
  EXPECT_EQ(entries_of(output, "v", "frame=pts_time:frame_side_data="),
            entries_of(input, "v", "frame=pts_time:frame_side_data="));
  EXPECT_EQ(sound_of(output), sound_of(input));
}

TEST_F(VideoFiles, KeepTheirColoursInEitherRange) {
  for (const char* range : {"tv", "pc"}) {
    const std::string input = make_video(
        folder / (std::string(range) + ".mp4"),
        {"-vf", std::format("format=rgb24,lutrgb=200:40:90,scale=out_range={0}:out_color_matrix="
                            "bt709,format=yuv420p,setparams=range={0}:colorspace=bt709",
                            range)});
    ASSERT_EQ(filter(input).exit_code, 0);
    EXPECT_EQ(entries_of(output, "v", "stream=color_range,color_space"),
              std::format("color_range={}\ncolor_space=bt709\n", range));
    const Frame frame = read_frames(open_video(output), {})->next({}).value_or(Frame{});
    const Rgba colour = rgba_at(frame.picture, 40, 30);
    EXPECT_LE(
        std::max({std::abs(colour[0] - 200), std::abs(colour[1] - 40), std::abs(colour[2] - 90)}),
        3)
        << range;
  }
}

TEST_F(VideoFiles, StayUprightAndMayChangeTheirShape) {
  const std::string turned = folder / "turned.mov";
  run_ffmpeg(
      {"-display_rotation", "90", "-i", make_video(folder / "in.mp4"), "-c", "copy", turned});
  ASSERT_EQ(filter(turned, "grey").exit_code, 0);
  EXPECT_EQ(open_video(output).size, (Size{64, 96}));
  ASSERT_EQ(
      filter(make_video(folder / "odd.mkv", {"-vf", "scale=95:61,format=yuv444p"}), "transpose")
          .exit_code,
      0);
  EXPECT_EQ(open_video(output).size, (Size{61, 95}));
}

TEST_F(VideoFiles, ThatAreCutShortAreRefusedAndLeaveNothing) {
  const std::vector<std::pair<std::string, Words>> kinds{
      {"end.mp4", {}}, {"start.mp4", {"-movflags", "faststart"}}, {"cut.mkv", {}}, {"cut.avi", {}},
      {"cut.wmv", {}}, {"cut.ogv", {"-c:v", "libvpx"}},           {"cut.ts", {}}};
  for (const auto& [name, options] : kinds) {
    const std::string whole = read_file(make_video(folder / name, options));
    ASSERT_EQ(run({"apply", "grey", folder / name, "-o", folder / "whole.mkv"}).exit_code, 0)
        << name;
    write_file_atomically(folder / name, whole.substr(0, whole.size() * 2 / 3 | 1U));
    expect_one_line(filter(folder / name), 1, "truncated");
    EXPECT_FALSE(has_leftovers()) << name;
  }
}

TEST_F(VideoFiles, ThatEndBetweenTwoPacketsAreRefused) {
  const std::string input = make_video(folder / "in.mp4", {"-an", "-movflags", "faststart"});
  const std::string places = entries_of(input, "v", "packet=pos");
  const size_t last_packet = std::stoul(places.substr(places.rfind('=') + 1));
  write_file_atomically(input, read_file(input).substr(0, last_packet));
  expect_one_line(filter(input), 1, "truncated");
}

TEST_F(VideoFiles, KeepTheShapeOfTheirPixelsTheirTagsAndTheirChannels) {
  const std::string input =
      make_video(folder / "in.mov", {"-vf", "setsar=2", "-ac", "4", "-c:a", "pcm_s16le",
                                     "-metadata:s:v", "language=ger", "-timecode", "01:02:03:04"});
  ASSERT_EQ(filter(input, "transpose").exit_code, 0);
  EXPECT_EQ(entries_of(output, "v", "stream=sample_aspect_ratio:stream_tags=language,timecode"),
            "sample_aspect_ratio=1:2\nTAG:language=ger\nTAG:timecode=01:02:03:04\n");
  EXPECT_EQ(entries_of(output, "a", "stream=channels"), "channels=4\n");
}

TEST_F(VideoFiles, ThatWereTrimmedGetNoSoundBack) {
  const std::string trimmed = folder / "trimmed.mp4";
  run_ffmpeg({"-ss", "0.6", "-i", make_video(folder / "in.mp4"), "-c", "copy", trimmed});
  output = folder / "result.mkv";
  ASSERT_EQ(filter(trimmed).exit_code, 0);
  EXPECT_NEAR(open_video(output).seconds, 0.4, 0.15);
}

TEST_F(VideoFiles, ThatStateNoLengthAreMeasured) {
  EXPECT_NEAR(open_video(make_video(folder / "live.mkv", {"-an", "-live", "1"})).seconds, 1, 0.01);
}

TEST_F(VideoFiles, WhoseDownloadLeftZerosAreRefused) {
  for (const char* name : {"in.webm", "in.avi", "in.wmv"}) {
    std::string bytes = read_file(make_video(folder / name));
    std::fill(bytes.begin() + std::ssize(bytes) / 2, bytes.end(), '\0');
    write_file_atomically(folder / name, bytes);
    expect_one_line(filter(folder / name), 1, "damaged");
  }
}

TEST_F(VideoFiles, KeepTheirLengthThroughAStillEndAndAJumpInTime) {
  const std::string still = folder / "still.mp4";
  run_ffmpeg({"-i", make_video(folder / "in.mp4", {"-an", "-bf", "0"}), "-c", "copy", "-bsf:v",
              "setts=duration='if(eq(N,24),4/TB,DURATION)'", still});
  ASSERT_EQ(filter(still).exit_code, 0);
  EXPECT_NEAR(open_video(output).seconds, 4.96, 0.001);
  run_ffmpeg({"-i", still, "-c", "copy", folder / "still.mkv"});
  ASSERT_EQ(filter(folder / "still.mkv").exit_code, 0);
  EXPECT_NEAR(open_video(output).seconds, 4.96, 0.001);
  const std::string part = read_file(make_video(folder / "part.mpg"));
  write_file_atomically(folder / "joined.mpg", part + part);
  ASSERT_EQ(filter(folder / "joined.mpg").exit_code, 0);
  EXPECT_NEAR(open_video(output).seconds, 2, 0.1);
}

TEST_F(VideoFiles, GiveTheSameFrameForItsTimeWithOrWithoutAnIndex) {
  for (const char* name : {"in.mp4", "in.mkv", "in.avi", "in.ts"}) {
    const Video video = open_video(make_video(folder / name, {"-g", "10"}));
    const auto reader = read_frames(video, {});
    Frame played;
    for (int i = 0; i < 14; ++i) played = reader->next({}).value_or(Frame{});
    const Frame found = frame_at(video, played.seconds);
    EXPECT_NEAR(found.seconds, played.seconds, 1e-4) << name;
    EXPECT_TRUE(are_identical(found.picture, played.picture)) << name;
  }
}

TEST_F(VideoFiles, HaveNamesThatAreNeverOptionsProtocolsOrPlaylists) {
  const std::string input = make_video(folder / "-concat:a|b %03d.mp4");
  output = folder / "-y pipe:1.mkv";
  ASSERT_EQ(filter(input).exit_code, 0);
  EXPECT_EQ(open_video(output).size, (Size{96, 64}));
  make_video(folder / "other.mp4");
  write_file_atomically(folder / "list.mp4", "ffconcat version 1.0\nfile other.mp4\n");
  expect_one_line(filter(folder / "list.mp4"), 1, "no video");
}

TEST_F(VideoFiles, NeedAVideosNameForTheirResult) {
  expect_one_line(run({"apply", "blur", make_video(folder / "in.mp4"), "-o", result}), 2, ".mp4");
  expect_one_line(run({"apply", "blur", "/dev/video99", "-o", output}), 2, "only the window");
}

TEST_F(VideoFiles, LeaveNothingWhenInterrupted) {
  const std::string input = folder / "long.mp4";
  run_ffmpeg({"-stream_loop", "2000", "-i", make_video(folder / "in.mp4"), "-c", "copy", input});
  Process process({program(), "apply", "blur", input, "-o", output, "--device", "cpu"});
  wait_until([&] { return has_leftovers(); });
  kill(process.id(), SIGINT);
  EXPECT_EQ(process.wait().exit_code, 128 + SIGINT);
  EXPECT_FALSE(has_leftovers());
}

TEST(Yuv, ConvertsAsFfmpegDoesAtItsMostExactAtRandom) {
  const TemporaryFolder folder;
  const Size size{37, 9};
  const Image picture = random_bits<Format::rgba8>(size, 1);
  const std::vector<uchar4> pixels = values_of<uchar4>(picture);
  write_file_atomically(folder / "rgba",
                        {reinterpret_cast<const char*>(pixels.data()), 4 * pixels.size()});
  for (const YuvLayout& layout : {YuvLayout{size, false, "bt709", false},
                                  {size, false, "smpte170m", true},
                                  {size, false, "bt2020nc", false}}) {
    const std::string expected = run_ffmpeg(
        {"-f", "rawvideo", "-pixel_format", "rgb0", "-s", "37x9", "-i", folder / "rgba", "-vf",
         std::format("scale=out_color_matrix={}:out_range={}:flags=accurate_rnd+full_chroma_inp,"
                     "format=yuv444p",
                     layout.matrix, layout.range()),
         "-f", "rawvideo", "-"});
    const Buffer planes = yuv_of_picture(picture, layout);
    ASSERT_EQ(expected.size(), planes.bytes());
    for (size_t i = 0; i < expected.size(); ++i)
      ASSERT_NEAR(static_cast<int>(planes.data()[i]), static_cast<uint8_t>(expected[i]), 1)
          << layout.matrix;
    const std::vector<uchar4> back = values_of<uchar4>(picture_of_yuv(planes, layout));
    for (size_t i = 0; i < back.size(); ++i)
      ASSERT_LE(std::max({std::abs(back[i].x - pixels[i].x), std::abs(back[i].y - pixels[i].y),
                          std::abs(back[i].z - pixels[i].z)}),
                2);
  }
}

class Player : public PlaygroundTest {
 protected:
  void play_until(double seconds) {
    until([&] { return player.is_playing() && player.seconds() >= seconds; });
  }

  gui::VideoPlayer& player = playground.player;
};

TEST_F(Player, MakesThePausedFrameThePictureOfEveryView) {
  playground.loader.open_moving_sample();
  play_until(0.2);
  const double seconds = player.seconds();
  EXPECT_EQ(document.picture.video_seconds, 0);
  playground.window.navigation.page = Page::source;
  until([&] { return !player.is_playing(); });
  settle();
  EXPECT_EQ(document.picture.video_seconds, seconds);
  EXPECT_TRUE(
      are_identical(document.picture.working, frame_at(*document.picture.video, seconds).picture));
  EXPECT_TRUE(runs.result()->verdict.correct());
}

TEST_F(Player, SeeksLoopsAndStopsAtTheEnd) {
  playground.loader.open({std::filesystem::path(make_video(folder / "in.mp4"))});
  play_until(0.1);
  player.pause();
  player.seek(0.79);
  settle();
  EXPECT_DOUBLE_EQ(player.seconds(), 0.8);
  player.seek(1);
  settle();
  EXPECT_DOUBLE_EQ(player.seconds(), 0.96);
  player.play();
  until([&] { return player.seconds() < 0.9; });
  player.loops = false;
  until([&] { return !player.is_playing(); });
  EXPECT_FALSE(playground.window.notice.is_error());
}

TEST_F(Player, FollowsTheChainAndKeepsItsPlaceInAScene) {
  playground.loader.open_moving_sample();
  play_until(0.1);
  document.chain.choose_operation("grey");
  until([&] {
    return player.setting().steps.at(0).operation == "grey" && player.statistics().figures();
  });
  player.pause();
  settle();
  save_scene(folder / "scene.toml", document.as_scene(playground.window.navigation));
  const SavedScene scene = load_scene(folder / "scene.toml");
  EXPECT_EQ(scene.video_seconds, document.picture.video_seconds);
  EXPECT_TRUE(are_identical(scene.picture, document.picture.original));
}

TEST_F(Player, SaysThatACameraIsMissing) {
  settle();
  playground.loader.open({std::filesystem::path("/dev/video99")});
  settle();
  EXPECT_EQ(playground.window.notice.message(),
            "cannot open the camera /dev/video99: no camera is connected there");
}

TEST(VideoDecoding, ANoteInTheMiddleOfAComplaintHidesNoDamage) {
  const TemporaryFolder folder;
  write_script(
      folder / "ffmpeg",
      "printf 'abc'; printf '[matroska,webm @ 0x1] warplens-note 5 1/10\\nBad data\\n' >&2");
  const ScopedVariable programs("WARPLENS_FFMPEG_FOLDER", folder.path());
  const auto reader =
      read_frames({Video::Kind::file, folder / "in.webm", {1, 1}, 10}, {.refuses_damage = true});
  EXPECT_TRUE(reader->next({}));
  EXPECT_THAT([&] { reader->next({}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("damaged")));
}

TEST(Camera, ThatStopsSendingFramesIsSaidToBeUnplugged) {
  const TemporaryFolder folder;
  write_script(folder / "ffmpeg",
               "printf 'abc'; echo 'warplens-note 5 1/10' >&2; echo 'No such device' >&2");
  const ScopedVariable programs("WARPLENS_FFMPEG_FOLDER", folder.path());
  const auto reader = read_frames({Video::Kind::camera, "/dev/video99", {1, 1}, 10}, {});
  EXPECT_EQ(reader->next({}).value_or(Frame{}).seconds, 0.5);
  EXPECT_THAT([&] { reader->next({}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("unplugged")));
}

}  // namespace
}  // namespace warplens::test
