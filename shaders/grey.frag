#version 330 core
// Grey as the graphics API does it: a fragment for each pixel, with no blocks to choose.

uniform sampler2D picture;

out vec4 colour;

void main() {
  vec3 pixel = texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb;
  colour = vec4(dot(pixel, vec3(0.299, 0.587, 0.114)));
}
