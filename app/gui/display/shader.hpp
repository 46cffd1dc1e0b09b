#pragma once

#include <string_view>

#include "gui/display/gl_objects.hpp"

namespace warplens::gui {

/// A fragment shader of shaders/, which is drawn over the whole viewport.
class Shader {
 public:
  /// Throws Error if OpenGL cannot build it.
  explicit Shader(std::string_view file);
  Shader(const Shader&) = delete;
  Shader& operator=(const Shader&) = delete;
  ~Shader() { glDeleteProgram(program_); }

  /// Before its uniforms are set.
  void use() const { glUseProgram(program_); }
  [[nodiscard]] GLint uniform(const char* name) const {
    return glGetUniformLocation(program_, name);
  }
  void draw() const;

 private:
  GLuint program_;
  GlVertexArray no_vertices_;
};

}  // namespace warplens::gui
