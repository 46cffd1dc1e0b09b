#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>

#include <algorithm>
#include <array>

#include "core/convert.hpp"
#include "io/writers.hpp"

namespace warplens {
namespace {

class ExrOutputStream final : public Imf::OStream {
 public:
  explicit ExrOutputStream(std::vector<uint8_t>& bytes) : OStream("image"), bytes_(&bytes) {}

  void write(const char* bytes, int count) override {
    bytes_->resize(std::max(bytes_->size(), position_ + count));
    std::copy_n(bytes, count, bytes_->data() + position_);
    position_ += count;
  }
  uint64_t tellp() override { return position_; }
  void seekp(uint64_t position) override { position_ = position; }

 private:
  std::vector<uint8_t>* bytes_;
  size_t position_ = 0;
};

void write_exr(Imf::OStream& stream, const Image& picture) {
  const Image light = convert(picture, Format::rgba32f);
  const auto pixels = light.view<const float4>();
  std::vector<std::array<float, 4>> row(pixels.width);
  Imf::Header header(pixels.width, pixels.height);
  Imf::FrameBuffer slices;
  constexpr std::array names{"R", "G", "B", "A"};
  for (int i = 0; i < (picture.transparent() ? 4 : 3); ++i) {
    header.channels().insert(names.at(i), Imf::Channel(Imf::FLOAT));
    // With no stride down, each row is taken from the same place.
    slices.insert(names.at(i), Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(&row[0].at(i)),
                                          sizeof(row[0]), 0));
  }
  Imf::OutputFile file(stream, header);
  file.setFrameBuffer(slices);
  for (int y = 0; y < pixels.height; ++y) {
    std::transform(pixels.row(y), pixels.row(y) + pixels.width, row.begin(), [&](float4 p) {
      const float alpha = picture.transparent() ? p.w : 1;  // EXR stores colour multiplied by it.
      return std::array{p.x * alpha, p.y * alpha, p.z * alpha, alpha};
    });
    file.writePixels(1);
  }
}

}  // namespace

std::vector<uint8_t> encode_exr(const Image& picture) {
  std::vector<uint8_t> bytes;
  ExrOutputStream stream(bytes);
  write_exr(stream, picture);
  return bytes;
}

}  // namespace warplens
