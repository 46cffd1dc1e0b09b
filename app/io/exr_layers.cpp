#include "io/exr_layers.hpp"

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfMultiPartInputFile.h>

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <set>

#include "core/errors.hpp"
#include "core/parameters.hpp"
#include "io/files.hpp"

namespace warplens {
namespace {

using ChannelNames = std::vector<std::string>;

std::string after_last_dot(const std::string& name) { return name.substr(name.rfind('.') + 1); }

std::string join_with_dot(const std::string& first, const std::string& second) {
  return first.empty() || second.empty() ? first + second : first + '.' + second;
}

/// Removes the channels with these last names, in any case, if they are all there.
ChannelNames take_channels(ChannelNames& group, const ChannelNames& last_names) {
  ChannelNames taken;
  for (const std::string& wanted : last_names) {
    const auto found = std::ranges::find(
        group, wanted, [](const std::string& name) { return lowercase(after_last_dot(name)); });
    if (found == group.end()) return {};
    taken.push_back(*found);
  }
  for (const std::string& name : taken) std::erase(group, name);
  return taken;
}

/// Removes the channels that make one picture together. The layer has none if there are none.
ExrLayer take_main_layer(ChannelNames& group) {
  using enum ExrLayer::Kind;
  const std::vector<std::pair<ChannelNames, ExrLayer::Kind>> patterns{
      {{"r", "g", "b"}, rgb},  {{"red", "green", "blue"}, rgb},
      {{"x", "y", "z"}, data}, {{"u", "v", "w"}, data},
      {{"r", "g"}, data},      {{"x", "y"}, data},
      {{"u", "v"}, data},      {{"y", "ry", "by"}, luminance_and_chroma},
      {{"y"}, luminance}};
  for (const auto& [last_names, kind] : patterns) {
    ExrLayer layer{.name = {}, .kind = kind, .channels = take_channels(group, last_names)};
    if (layer.channels.empty()) continue;
    if (kind == data) return layer;
    ChannelNames alpha = take_channels(group, {"a"});
    if (alpha.empty()) alpha = take_channels(group, {"alpha"});
    if (!alpha.empty()) layer.alpha = alpha[0];
    return layer;
  }
  return {};
}

/// The format does not say which layer is the picture, so this goes by the names that renderers
/// give to it and to their other passes.
int rank_of(ExrLayer::Kind kind, const std::string& name) {
  if (kind == ExrLayer::Kind::data) return 0;
  if (name.empty()) return kind == ExrLayer::Kind::luminance ? 4 : 8;
  if (kind == ExrLayer::Kind::luminance) return 2;
  const std::string whole = lowercase(name);
  const std::string last = after_last_dot(whole);
  const auto mentions = [&](auto... words) {
    return ((whole.find(words) != std::string::npos) || ...);
  };
  constexpr std::array finished{"combined", "beauty", "rgba", "rgb", "finalimage", "final"};
  constexpr std::array general{"color", "colour", "c", "ci", "main", "image", "default"};
  if (std::ranges::count(finished, last) > 0) return 7;
  if (std::ranges::count(general, last) > 0) return 6;
  if (last == "n" || last == "p" ||
      mentions("normal", "position", "depth", "crypto", "vector", "motion", "albedo", "mask"))
    return 1;
  return mentions("combined", "beauty", "rgb") ? 5 : 3;
}

/// The layers of the channels that share a prefix. `name` is empty if nothing names them.
std::vector<ExrLayer> layers_of_group(ChannelNames group, const std::string& name) {
  std::vector<ExrLayer> layers;
  const bool is_one_channel = group.size() == 1;
  if (ExrLayer layer = take_main_layer(group); !layer.channels.empty()) {
    layer.rank = rank_of(layer.kind, name);
    layer.name = name;
    if (name.empty()) {
      for (const std::string& channel : layer.channels) layer.name += channel;
      layer.name += layer.alpha;
    }
    layers.push_back(layer);
  }
  for (const std::string& channel : group) {
    const bool is_whole_layer = is_one_channel && !name.empty();
    layers.push_back({.name = is_whole_layer ? name : join_with_dot(name, after_last_dot(channel)),
                      .channels = {channel}});
  }
  return layers;
}

std::map<std::string, ChannelNames> group_by_prefix(const Imf::ChannelList& channels) {
  std::map<std::string, ChannelNames> groups;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string name = channel.name();
    const size_t dot = name.rfind('.');
    groups[dot == std::string::npos ? "" : name.substr(0, dot)].push_back(name);
  }
  return groups;
}

/// Parts may hold channels of the same names.
void make_names_unique(std::vector<ExrLayer>& layers, const Imf::MultiPartInputFile& file) {
  std::map<std::string, int> uses;
  for (const ExrLayer& layer : layers) ++uses[layer.name];
  std::set<std::string> taken;
  for (ExrLayer& layer : layers) {
    if (uses[layer.name] > 1 && file.parts() > 1)
      layer.name = join_with_dot(file.header(layer.part).name(), layer.name);
    const std::string wanted = layer.name;
    for (int number = 2; !taken.insert(layer.name).second; ++number)
      layer.name = std::format("{} ({})", wanted, number);
  }
}

}  // namespace

std::vector<ExrLayer> list_exr_layers(const Imf::MultiPartInputFile& file) {
  std::vector<ExrLayer> layers;
  for (int part = 0; part < file.parts(); ++part) {
    const Imf::Header& header = file.header(part);
    const std::string part_name = file.parts() > 1 ? header.name() : "";
    for (const auto& [prefix, group] : group_by_prefix(header.channels())) {
      for (ExrLayer& layer : layers_of_group(group, prefix.empty() ? part_name : prefix)) {
        layer.part = part;
        layer.prefix = prefix;
        layers.push_back(std::move(layer));
      }
    }
  }
  make_names_unique(layers, file);
  return layers;
}

const ExrLayer& choose_exr_layer(const std::vector<ExrLayer>& layers, const std::string& name) {
  if (layers.empty()) throw Error("it has no channels");
  if (name.empty()) return *std::ranges::max_element(layers, {}, &ExrLayer::rank);
  const auto found = std::ranges::find(layers, name, &ExrLayer::name);
  if (found != layers.end()) return *found;
  std::vector<std::string> names(layers.size());
  std::ranges::transform(layers, names.begin(), &ExrLayer::name);
  throw Error(std::format("it has no layer '{}'; choose {}", name, list_alternatives(names)));
}

}  // namespace warplens
