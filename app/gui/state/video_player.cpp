#include "gui/state/video_player.hpp"

#include <algorithm>
#include <utility>

namespace warplens::gui {

VideoPlayer::VideoPlayer(std::function<void()> wake, const Document& document,
                         PictureLoader& loader, Runs& runs, WindowState& window, Screen& screen)
    : wake_(std::move(wake)),
      document_(&document),
      loader_(&loader),
      runs_(&runs),
      window_(&window),
      screen_(&screen) {}

const char* VideoPlayer::Setting::name_of_row() const {
  const auto needs_gpu = [](const Step& step) {
    return step.version == best_version || find_version(step.operation, step.version).needs_gpu();
  };
  return device.is_gpu() && std::ranges::any_of(steps, needs_gpu) ? "stream" : "worker";
}

void VideoPlayer::play() {
  if (!document_->picture.video) return;
  if (!window_->navigation.shows_video()) {
    window_->navigation.page = Page::picture;
    window_->navigation.picture_tab = Navigation::PictureTab::video;
  }
  if (is_at_end_) seek(0);
  is_playing_ = true;
  wake_();
}

void VideoPlayer::pause() {
  is_playing_ = false;
  const bool is_of_document =
      setting_.video == document_->picture.video && start_picture_ == document_->picture.original;
  const std::optional<Frame> frame = shown_frame_;
  stop();
  if (frame && is_of_document && !loader_->is_busy()) loader_->take_frame(*frame);
}

void VideoPlayer::seek(double seconds) {
  stop();
  is_at_end_ = false;
  loader_->seek(seconds);
}

void VideoPlayer::stop() {
  if (!live_) return;
  live_.reset();
  shown_frame_.reset();
  shown_input_ = {};
  runs_->lend_screen(false);
  runs_->run_again();
}

double VideoPlayer::seconds() const {
  return shown_frame_ ? shown_frame_->seconds : document_->picture.video_seconds;
}

bool VideoPlayer::can_play() const {
  return document_->picture.video && window_->navigation.shows_video() &&
         document_->view.mode != View::Mode::difference;
}

void VideoPlayer::update() {
  if (loader_->take_news_of_video()) {
    is_at_end_ = false;
    // A view that was asked for stays, unless it is the first one.
    if (window_->navigation.shows_video() ||
        window_->navigation.view_name() == Navigation().view_name())
      play();
  }
  if (is_playing_ && !can_play()) pause();
  if (!is_playing_) return;
  follow_document();
  if (live_) take_news();
}

void VideoPlayer::follow_document() {
  const Picture& picture = document_->picture;
  if (picture.original != start_picture_) stop();
  const std::optional<Request> request = runs_->request_for_frames();
  if (!request) {
    if (runs_->is_current()) {
      if (runs_->run_problem().empty())
        window_->notice.inform("A video plays only through a chain that ends in a filter");
      pause();
    }
    return;
  }
  if (loader_->is_busy() || (!live_ && !runs_->shows_document())) return;

  // The simulator takes every core for one frame.
  const Setting wanted{picture.video, picture.working.size(), request->device, request->steps,
                       overlaps && !request->device.is_simulator() ? several_streams : 1};
  const Setting before = std::exchange(setting_, wanted);
  if (before != wanted) statistics_ = {};
  if (live_ && before.size == wanted.size && before.streams == wanted.streams) {
    live_->change(*request, loops);
    return;
  }
  start_picture_ = picture.original;
  statistics_.resume();
  runs_->lend_screen(true);
  live_.emplace(*picture.video, LiveVideo::Options{seconds(), wanted.size, wanted.streams},
                *request, loops, runner_, wake_);
}

void VideoPlayer::take_news() {
  LiveVideo::News news = live_ ? live_->take_news() : LiveVideo::News();
  statistics_.add(std::move(news.traces), news.dropped);
  if (news.newest) show(*news.newest);
  if (!news.has_ended) return;
  if (!news.problem.empty()) window_->notice.fail(news.problem);
  pause();
  is_at_end_ = news.problem.empty();
}

void VideoPlayer::show(const FilteredFrame& filtered) {
  const std::vector<StepReport>& run = filtered.report.steps;
  const Image& result = run.back().picture;
  const Image& input = result.device().is_gpu() || setting_.device.is_simulator()
                           ? run.front().source
                           : filtered.frame.picture;
  // An input that is not in view is not worth its copy.
  if (document_->view.mode != View::Mode::result || shown_input_.size() != input.size())
    shown_input_ = input;
  const Clock::time_point start = Clock::now();
  screen_->show(shown_input_, result);
  statistics_.add_shown_frame(Clock::now() - start, start);
  shown_frame_ = filtered.frame;
}

}  // namespace warplens::gui
