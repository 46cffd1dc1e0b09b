// OpenGL names that delete themselves.
#pragma once

#include <GL/gl.h>
#include <GL/glext.h>

namespace warplens::gui {

template <void (*Generate)(GLsizei, GLuint*), void (*Delete)(GLsizei, const GLuint*)>
class GlObject {
 public:
  GlObject() { Generate(1, &name_); }
  GlObject(const GlObject&) = delete;
  GlObject& operator=(const GlObject&) = delete;
  ~GlObject() { Delete(1, &name_); }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
};

using GlTexture = GlObject<glGenTextures, glDeleteTextures>;
using GlFramebuffer = GlObject<glGenFramebuffers, glDeleteFramebuffers>;
using GlVertexArray = GlObject<glGenVertexArrays, glDeleteVertexArrays>;

/// Makes a texture the target of drawing and reading, for a scope.
class BoundFramebuffer {
 public:
  explicit BoundFramebuffer(GLuint texture) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  }

 private:
  GlFramebuffer framebuffer_;  // Deleting it binds the window again.
};

}  // namespace warplens::gui
