#include "gui/display/image_texture.hpp"

#include <cuda_gl_interop.h>

#include <algorithm>
#include <format>

#include "core/errors.hpp"
#include "core/version.hpp"

namespace warplens::gui {
namespace {

struct GlFormat {
  GLint internal;
  GLenum layout;
  GLenum type;
  float white;
};

// Interop takes textures of one, two or four channels, and none that is sRGB.
GlFormat gl_format(Format format) {
  switch (format) {
    case Format::grey8: return {GL_R8, GL_RED, GL_UNSIGNED_BYTE, 255};
    case Format::rgba16: return {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, 65535};
    case Format::rgba32f: return {GL_RGBA32F, GL_RGBA, GL_FLOAT, 1};
    default: return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 255};
  }
}

std::string gl_string(GLenum which) { return reinterpret_cast<const char*>(glGetString(which)); }

}  // namespace

void ImageTexture::allocate(Size size, Format format) {
  glBindTexture(GL_TEXTURE_2D, name());
  image_id_ = 0;
  if (size == size_ && format == format_) return;
  GLint longest_side = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &longest_side);
  if (std::max(size.width, size.height) > longest_side) {
    throw Error(std::format(
        "OpenGL here shows no side over {} pixels, and this image is {}x{}; it can still be saved",
        longest_side, size.width, size.height));
  }

  registration_.reset();  // It does not outlive the texture's storage.
  size_ = {};
  const GlFormat gl = gl_format(format);
  glTexImage2D(GL_TEXTURE_2D, 0, gl.internal, size.width, size.height, 0, gl.layout, gl.type,
               nullptr);
  if (glGetError() != GL_NO_ERROR) throw Error("OpenGL has no memory for an image of this size");
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  const bool grey = format == Format::grey8;
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, grey ? GL_RED : GL_GREEN);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_B, grey ? GL_RED : GL_BLUE);
  size_ = size;
  format_ = format;
}

void ImageTexture::load(const Image& image) {
  allocate(image.size(), image.format());
  if (image.device().is_gpu()) {
    copy_from_gpu(image);
  } else {
    const GlFormat gl = gl_format(format_);
    glPixelStorei(GL_UNPACK_ROW_LENGTH,
                  static_cast<GLint>(image.pitch() / bytes_per_pixel(format_)));
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, gl.layout, gl.type,
                    image.buffer().data());
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glFinish();
  }
  image_id_ = image.id();
}

void ImageTexture::copy_from_gpu(const Image& image) {
  cudaStream_t stream = use(image.device());
  if (!registration_ || registered_with_ != image.device()) {
    registration_.reset();
    cudaGraphicsResource_t fresh = nullptr;
    check_cuda(cudaGraphicsGLRegisterImage(&fresh, name(), GL_TEXTURE_2D,
                                           cudaGraphicsRegisterFlagsWriteDiscard));
    registration_.reset(fresh);
    registered_with_ = image.device();
  }

  cudaGraphicsResource_t resource = registration_.get();
  check_cuda(cudaGraphicsMapResources(1, &resource, stream));
  cudaArray_t pixels = nullptr;
  cudaError_t status = cudaGraphicsSubResourceGetMappedArray(&pixels, resource, 0, 0);
  if (status == cudaSuccess) {
    status = cudaMemcpy2DToArrayAsync(pixels, 0, 0, image.buffer().data(), image.pitch(),
                                      static_cast<size_t>(size_.width) * bytes_per_pixel(format_),
                                      size_.height, cudaMemcpyDeviceToDevice, stream);
  }
  // OpenGL gets its texture back whether or not the copy worked.
  check_cuda(cudaGraphicsUnmapResources(1, &resource, stream));
  check_cuda(status);
  synchronise(image.device());
}

std::vector<std::array<float, 4>> ImageTexture::read(int left, int top, Size size) const {
  std::vector<std::array<float, 4>> pixels(size.area());
  const BoundFramebuffer bound(name());
  glReadPixels(left, top, size.width, size.height, GL_RGBA, GL_FLOAT, pixels.data());
  for (auto& pixel : pixels) {
    if (format_ == Format::grey8) pixel = {pixel[0], pixel[0], pixel[0], 1};
    for (float& sample : pixel) sample *= gl_format(format_).white;
  }
  return pixels;
}

std::string describe_renderer() {
  return std::format("{}, OpenGL {}", gl_string(GL_RENDERER), gl_string(GL_VERSION));
}

std::string find_interop_problem(Device gpu) {
  try {
    use(gpu);
    std::array<int, 16> drawing{};
    unsigned count = 0;
    const cudaError_t status =
        cudaGLGetDevices(&count, drawing.data(), drawing.size(), cudaGLDeviceListAll);
    cudaGetLastError();
    if (status != cudaSuccess ||
        std::count(drawing.begin(), drawing.begin() + count, gpu.ordinal) == 0) {
      return std::format("OpenGL draws on {}, which CUDA does not see as this GPU",
                         gl_string(GL_RENDERER));
    }
    const Image trial({1, 1}, Format::rgba8, gpu);
    trial.buffer().fill(51);
    ImageTexture texture;
    texture.load(trial);
    const bool arrived = std::abs(texture.read(0, 0, {1, 1})[0][0] - 51) < 0.5F;
    return arrived ? "" : "a pixel written by CUDA did not reach OpenGL";
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace warplens::gui
