#include "engine/remote_gpus.hpp"

#include <algorithm>
#include <format>
#include <mutex>

#include "core/errors.hpp"

namespace warplens {
namespace {

struct Remotes {
  std::mutex mutex;
  std::vector<std::pair<std::string, Gpu>> hosts;

  std::pair<std::string, Gpu>& of(Device remote) {
    return hosts.at(remote.ordinal - Device::remote(0).ordinal);
  }
};

Remotes& remotes() {
  static Remotes all;
  return all;
}

bool is_host_name(std::string_view host) {
  const auto is_plain = [](unsigned char letter) {
    return letter < 128 &&
           (std::isalnum(letter) != 0 ||
            std::string_view(".-_@:").find(static_cast<char>(letter)) != std::string_view::npos);
  };
  return !host.empty() && !host.starts_with('-') && host.find("@-") == std::string_view::npos &&
         std::ranges::all_of(host, is_plain);
}

}  // namespace

Device remote_device(const std::string& host) {
  if (!is_host_name(host)) {
    throw UsageError(
        std::format("'{}' is no host: give HOST, USER@HOST or a name from ssh's own configuration, "
                    "which can also set a port",
                    host));
  }
  const std::scoped_lock lock(remotes().mutex);
  for (const auto& [known, gpu] : remotes().hosts) {
    if (known == host) return gpu.device;
  }
  const Device device = Device::remote(static_cast<int>(remotes().hosts.size()));
  remotes().hosts.emplace_back(host, Gpu{.device = device, .name = "the GPU on " + host});
  return device;
}

std::string host_of(Device remote) {
  const std::scoped_lock lock(remotes().mutex);
  return remotes().of(remote).first;
}

Gpu remote_gpu(Device remote) {
  const std::scoped_lock lock(remotes().mutex);
  return remotes().of(remote).second;
}

void note_remote_gpu(Device remote, const Gpu& gpu) {
  const std::scoped_lock lock(remotes().mutex);
  auto& [host, known] = remotes().of(remote);
  known = gpu;
  known.device = remote;
  known.name += " on " + host;
}

}  // namespace warplens
