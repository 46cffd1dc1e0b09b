// Fetches from texture objects, of the nearest texel.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "simulator/executor/block.hpp"
#include "simulator/instructions/instruction_set.hpp"
#include "simulator/instructions/lanewise.hpp"

namespace warplens::sim {
namespace {

constexpr int beyond_border = -1;

int texel_along(const Texture& texture, int axis, float coordinate) {
  const int size = axis == 0 ? texture.width : texture.height;
  const cudaTextureAddressMode mode = texture.sampling.addressMode[axis];
  if (texture.sampling.normalizedCoords != 0) {
    if (mode == cudaAddressModeWrap) coordinate -= std::floor(coordinate);
    if (mode == cudaAddressModeMirror) coordinate = std::abs(std::remainder(coordinate, 2.0F));
    coordinate *= static_cast<float>(size);
  }
  const bool inside = coordinate >= 0 && coordinate < static_cast<float>(size);
  if (inside) return static_cast<int>(coordinate);
  if (mode == cudaAddressModeBorder) return beyond_border;
  return coordinate > 0 ? size - 1 : 0;
}

/// Into the four results. A channel that the texture lacks reads as zero.
template <class Channel>
void read_texels(const Instruction& instruction, const Warp& warp, const Texture& texture,
                 const Access& access) {
  const bool as_fraction =
      sizeof(Channel) < 4 && texture.sampling.readMode == cudaReadModeNormalizedFloat;
  for (int i = 0; i < texture.channels; ++i) {
    auto* results = warp.values<uint32_t>(instruction.slots[i]);
    for (const int lane : EachLane{access.lanes}) {
      Channel value;
      std::memcpy(&value, access.data[lane] + i * sizeof(value), sizeof(value));
      const float fraction =
          static_cast<float>(value) / static_cast<float>(std::numeric_limits<Channel>::max());
      results[lane] = as_fraction ? to_held(std::max(fraction, -1.0F)) : to_held(value);
    }
  }
}

auto texel_reader(const Texture& texture) {
  const bool is_signed = texture.kind == cudaChannelFormatKindSigned;
  if (texture.channel_bytes == 1) return is_signed ? read_texels<int8_t> : read_texels<uint8_t>;
  if (texture.channel_bytes == 2) return is_signed ? read_texels<int16_t> : read_texels<uint16_t>;
  return read_texels<uint32_t>;
}

const Texture& texture_of(const Instruction& instruction, const Warp& warp, LaneMask lanes) {
  const auto* handles = warp.values<uint64_t>(instruction.slots[4]);
  const uint64_t handle = handles[first_lane(lanes)];
  for (const int lane : EachLane{lanes}) {
    if (handles[lane] == handle) continue;
    throw Fault(Finding::Kind::unsupported,
                "the simulator lacks fetches from several textures at once", warp.thread(lane));
  }
  const auto found = warp.block->launch.textures->find(handle);
  if (found != warp.block->launch.textures->end()) return found->second;
  throw Fault(Finding::Kind::out_of_bounds, "a fetch from a texture object that does not exist",
              warp.thread(first_lane(lanes)));
}

/// The slots are four results, the texture, and an index or two coordinates.
void fetch(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const Texture& texture = texture_of(instruction, warp, lanes);
  const int texel_bytes = texture.channels * texture.channel_bytes;
  Access access(Space::texture, AccessKind::load, texel_bytes, warp.index, 0);
  for (const int lane : EachLane{lanes}) {
    int x = warp.values<int>(instruction.slots[5])[lane];
    int y = 0;
    if (instruction.slot_count == 7) {
      x = texel_along(texture, 0, warp.values<float>(instruction.slots[5])[lane]);
      y = texel_along(texture, 1, warp.values<float>(instruction.slots[6])[lane]);
    }
    for (size_t i = 0; i < 4; ++i) warp.values<uint32_t>(instruction.slots[i])[lane] = 0;
    if (x < 0 || x >= texture.width || y == beyond_border) continue;
    access.lanes |= lane_bit(lane);
    access.addresses[lane] = texture.address + y * texture.pitch + uint64_t{1} * x * texel_bytes;
  }
  Observers& observers = warp.block->observers;
  if (observers.counter) observers.counter->count_texture_request(instruction);
  if (access.lanes == 0) return;
  warp.block->memory.locate(access);
  texel_reader(texture)(instruction, warp, texture, access);
  observers.on_access(instruction, access);
}

/// What tex1Dfetch and tex2D become.
void decode_fetch(Decoding& decoding) {
  const size_t axes = 1 + decoding.need_one_of({"1d", "2d"});
  decoding.need_one_of({"v4"});
  const ptx::Type result = decoding.take_type();
  const ptx::Type coordinate = decoding.take_type();
  const ptx::Operand& place = decoding.operand(1);
  if (result.bytes != 4 || coordinate != (axes == 1 ? type_of<int32_t>() : type_of<float>()) ||
      decoding.operand(0).size() != 4 || place.size() <= axes) {
    decoding.refuse();
  }
  for (const ptx::Term& term : decoding.operand(0)) decoding.write(term, result);
  decoding.read(place[0], type_of<uint64_t>());
  for (size_t axis = 0; axis < axes; ++axis) decoding.read(place[1 + axis], coordinate);
  decoding.instruction.run = fetch;
}

}  // namespace

Opcodes texture_opcodes() { return {{"tex", decode_fetch}}; }

}  // namespace warplens::sim
