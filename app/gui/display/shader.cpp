#include "gui/display/shader.hpp"

#include <array>
#include <format>

#include "core/errors.hpp"
#include "embedded/embedded.hpp"

namespace warplens::gui {
namespace {

void attach_shader(GLuint program, GLenum stage, std::string_view file) {
  const std::string_view source = embedded_file(file);
  const GLchar* text = source.data();
  const auto length = static_cast<GLint>(source.size());
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, &length);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<GLchar, 512> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It now goes when the program does.
  if (compiled == GL_FALSE)
    throw Error(std::format("OpenGL cannot compile {}: {}", file, log.data()));
}

}  // namespace

Shader::Shader(std::string_view file) : program_(glCreateProgram()) {
  attach_shader(program_, GL_VERTEX_SHADER, "shaders/fullscreen.vert");
  attach_shader(program_, GL_FRAGMENT_SHADER, file);
  glLinkProgram(program_);
  GLint linked = GL_FALSE;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) throw Error(std::format("OpenGL cannot link {}", file));
}

void Shader::draw() const {
  glBindVertexArray(no_vertices_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace warplens::gui
