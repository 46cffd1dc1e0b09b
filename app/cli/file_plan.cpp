#include "cli/file_plan.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "core/errors.hpp"
#include "io/files.hpp"
#include "pipeline/small_job.hpp"
#include "video/encoder.hpp"

namespace warplens::cli {
namespace fs = std::filesystem;
namespace {

/// In a folder a result keeps its input's name. It has 8 bits, so HDR formats give way to PNG, as
/// do the formats that are only read.
fs::path name_in_folder(const fs::path& input) {
  if (has_video_extension(input))
    return is_video_output_name(input) ? input.filename()
                                       : input.filename().replace_extension(".mp4");
  const std::string extension = lowercase_extension(input);
  const bool hdr = extension == ".exr" || extension == ".hdr" || extension == ".pfm";
  const bool keeps_format = has_image_extension(input) && !hdr && !has_heif_extension(input);
  fs::path name = input.filename();
  return keeps_format ? name : name.replace_extension(".png");
}

/// An AVIF or HEIC often lies beside a PNG of the same picture, and an AVI beside an MP4. Its
/// result then keeps its whole name.
std::vector<fs::path> names_in_folder(const std::vector<std::string>& inputs) {
  std::vector<fs::path> names(inputs.size());
  std::ranges::transform(inputs, names.begin(), name_in_folder);
  const std::multiset<fs::path> wanted(names.begin(), names.end());
  for (size_t i = 0; i < inputs.size(); ++i) {
    const bool is_only_read = has_heif_extension(inputs[i]) ||
                              (has_video_extension(inputs[i]) && !is_video_output_name(inputs[i]));
    if (is_only_read && wanted.count(names[i]) > 1)
      names[i] = fs::path(inputs[i]).filename() += names[i].extension();
  }
  return names;
}

bool is_folder(const std::string& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

struct FolderContents {
  std::vector<std::string> images;  ///< By their extensions, in the order of their names.
  int videos = 0;
  int others = 0;
};

/// Without the folders below.
FolderContents look_into(const std::string& folder) {
  FolderContents contents;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    if (has_image_extension(entry.path()) && !is_folder(entry.path())) {
      contents.images.push_back(entry.path());
    } else {
      ++contents.others;
      if (has_video_extension(entry.path())) ++contents.videos;
    }
  }
  if (error) throw Error(std::format("cannot list {}: {}", folder, error.message()));
  std::ranges::sort(contents.images);
  return contents;
}

std::vector<std::string> images_in_folder(const std::string& folder) {
  const auto [images, videos, others] = look_into(folder);
  const char* hint = videos > 0 ? "; a video is filtered only when you name it" : "";
  if (images.empty()) throw Error(std::format("the folder {} holds no images{}", folder, hint));
  if (others > 0)
    say(std::format("{}: skipping {} {} with no image extension{}", folder, others,
                    others == 1 ? "file" : "files", hint));
  return images;
}

std::vector<std::string> list_inputs(const FileOptions& options, const auto& list_folder) {
  std::vector<std::string> files;
  for (const std::string& input : options.inputs) {
    if (is_camera_name(input))
      throw UsageError(input + " is a camera, which only the window opens");
    const std::vector<std::string> found =
        is_folder(input) ? list_folder(input) : std::vector{input};
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

void expect_output_name_for(const fs::path& input, const fs::path& output) {
  if (has_video_extension(input)) {
    expect_video_output_name(output);
  } else {
    expect_image_extension(output);
  }
}

bool goes_to_folder(const FileOptions& options, size_t count) {
  if (options.output.ends_with('/') || is_folder(options.output)) return true;
  if (count > 1 && (has_image_extension(options.output) || has_video_extension(options.output))) {
    throw UsageError(
        std::format("{} inputs need a folder after -o, not the file {}", count, options.output));
  }
  return count > 1 || (is_folder(options.inputs[0]) && !has_image_extension(options.output));
}

/// A file's device and inode; or, while there is no such file, its canonical path.
using FileIdentity = std::variant<std::pair<dev_t, ino_t>, fs::path>;

FileIdentity identity_of(const fs::path& path) {
  std::error_code unreadable;
  fs::path canonical = fs::weakly_canonical(fs::absolute(path, unreadable), unreadable);
  if (unreadable) canonical = path;
  struct stat file{};
  if (stat(canonical.c_str(), &file) == 0) return std::pair(file.st_dev, file.st_ino);
  return canonical;
}

}  // namespace

bool is_same_file(const fs::path& one, const fs::path& other) {
  return identity_of(one) == identity_of(other);
}

std::string device_for_files(const std::string& device_name, const std::vector<Step>& steps,
                             const FileOptions& options) {
  if (device_name != "auto") return device_name;
  const auto files =
      list_inputs(options, [](const std::string& folder) { return look_into(folder).images; });
  if (!is_done_before_cuda_starts(steps, files, options.layer)) return device_name;
  say("using the CPU, which does this small job sooner than a GPU starts; --device cuda insists");
  return "cpu";
}

std::vector<FileTask> plan_files(const FileOptions& options,
                                 const std::vector<fs::path>& also_read) {
  if (options.inputs.empty()) {
    expect_image_extension(options.output);
    return {{"", options.output}};
  }
  const std::vector<std::string> files = list_inputs(options, images_in_folder);
  const bool folder = goes_to_folder(options, files.size());
  if (!folder) expect_output_name_for(files[0], options.output);
  std::set<FileIdentity> inputs;
  for (const std::string& input : files) inputs.insert(identity_of(input));
  for (const fs::path& input : also_read) inputs.insert(identity_of(input));

  std::vector<FileTask> tasks;
  std::map<FileIdentity, std::string> writers;
  const std::vector<fs::path> names = names_in_folder(files);
  for (const std::string& input : files) {
    const fs::path output =
        folder ? options.output / names[tasks.size()] : fs::path(options.output);
    const FileIdentity identity = identity_of(output);
    if (const auto [other, fresh] = writers.emplace(identity, input); !fresh) {
      throw UsageError(std::format("{} and {} would both be saved as {}", other->second, input,
                                   output.string()));
    }
    if (inputs.contains(identity) && !options.overwrite) {
      throw UsageError(
          std::format("{} is an input; add --overwrite to replace it", output.string()));
    }
    tasks.push_back({input, output});
  }
  std::error_code error;
  if (folder) fs::create_directories(options.output, error);
  if (error)
    throw Error(std::format("cannot make the folder {}: {}", options.output, error.message()));
  return tasks;
}

}  // namespace warplens::cli
