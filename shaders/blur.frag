#version 330 core
// The blur as the graphics API does it. A fragment has no shared memory, so it fetches every tap.
// With a reach along both axes this is the naive blur, and along one it is a separable pass.

uniform sampler2D picture;
uniform ivec2 reach;
uniform float weights[65];  // By distance.

out vec4 colour;

void main() {
  ivec2 own = ivec2(gl_FragCoord.xy), last = textureSize(picture, 0) - 1;
  vec4 sum = vec4(0.0);
  for (int dy = -reach.y; dy <= reach.y; ++dy) {
    vec4 row = vec4(0.0);
    for (int dx = -reach.x; dx <= reach.x; ++dx) {
      vec4 pixel = texelFetch(picture, clamp(own + ivec2(dx, dy), ivec2(0), last), 0);
      row += (reach.x > 0 ? weights[abs(dx)] : 1.0) * pixel;
    }
    sum += (reach.y > 0 ? weights[abs(dy)] : 1.0) * row;
  }
  colour = sum;
}
