#version 330 core
// The image view: zoom, wipe, side by side, difference, exposure and the checkerboard.
// Lengths are in pixels of the screen, from the top left, unless they say otherwise.

const int RESULT = 0, INPUT = 1, WIPE = 2, SIDE_BY_SIDE = 3, DIFFERENCE = 4;

uniform sampler2D input_picture;
uniform sampler2D result_picture;
uniform sampler2D reference_picture;
// Width, height, and for a picture that is folded into its texture the texels from row to row.
uniform ivec3 input_shape, result_shape, reference_shape;

uniform int mode;
uniform float divider;  // Where the wipe or the second pane begins.
uniform vec2 origin;    // Of the image, in a pane.
uniform float zoom;
uniform bool input_is_linear;
uniform float exposure_gain;
uniform float tolerance;  // In 255ths.
uniform float checker_size;
uniform vec3 background;
uniform vec3 rounding_colour;
uniform vec3 mismatch_colour;

out vec4 colour;

vec3 srgb_from_linear(vec3 light) {
  light = clamp(mix(light, vec3(0.0), isnan(light)), 0.0, 1.0);
  return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light,
             lessThanEqual(light, vec3(0.0031308)));
}

// A thin glow is brighter than white, and clipping would change its hue. With more alpha and less
// colour, it gives the same light.
vec4 displayed(vec4 pixel) {
  float light = max(pixel.r, max(pixel.g, pixel.b)) * pixel.a;
  if (light > pixel.a) pixel = vec4(pixel.rgb * pixel.a / min(light, 1.0), min(light, 1.0));
  return vec4(srgb_from_linear(pixel.rgb), pixel.a);
}

// Premultiplied, so that filtering takes no colour from invisible pixels.
vec4 fetch(sampler2D picture, ivec3 shape, bool linear, vec2 position) {
  ivec2 at = clamp(ivec2(floor(position)), ivec2(0), shape.xy - 1);
  if (shape.z > 0) {
    int index = at.y * shape.z + at.x, width = textureSize(picture, 0).x;
    at = ivec2(index % width, index / width);
  }
  vec4 pixel = texelFetch(picture, at, 0);
  if (linear) pixel = displayed(vec4(pixel.rgb * exposure_gain, clamp(pixel.a, 0.0, 1.0)));
  return vec4(pixel.rgb * pixel.a, pixel.a);
}

// Where the taps of an n by n grid fall within this screen pixel, in the image's pixels.
vec2 tap(vec2 position, int index, int n) {
  return position + ((vec2(index % n, index / n) + 0.5) / float(n) - 0.5) / zoom;
}

// An average when zoomed out, smooth a little way in, and sharp squares beyond that.
vec4 resample(sampler2D picture, ivec3 shape, bool linear, vec2 position) {
  if (zoom >= 4.0 || zoom == 1.0) return fetch(picture, shape, linear, position);
  if (zoom > 0.5) {
    vec2 share = fract(position - 0.5);
    return mix(mix(fetch(picture, shape, linear, position + vec2(-0.5, -0.5)),
                   fetch(picture, shape, linear, position + vec2(0.5, -0.5)), share.x),
               mix(fetch(picture, shape, linear, position + vec2(-0.5, 0.5)),
                   fetch(picture, shape, linear, position + vec2(0.5, 0.5)), share.x),
               share.y);
  }
  int n = min(int(ceil(1.0 / zoom)), 4);
  vec4 sum = vec4(0.0);
  for (int i = 0; i < n * n; ++i) sum += fetch(picture, shape, linear, tap(position, i, n));
  return sum / float(n * n);
}

// The largest difference under this screen pixel, so that zooming out does not average one away.
vec3 difference(vec2 position) {
  int n = min(int(ceil(1.0 / zoom)), 16);
  float largest = 0.0;
  for (int i = 0; i < n * n; ++i) {
    vec2 at = tap(position, i, n);
    vec4 gap = abs(fetch(result_picture, result_shape, false, at) -
                   fetch(reference_picture, reference_shape, false, at));
    largest = max(largest, 255.0 * max(max(gap.r, gap.g), max(gap.b, gap.a)));
  }
  if (largest > tolerance + 0.5) return mismatch_colour;
  if (largest > 0.5) return rounding_colour;
  return vec3(0.3 * dot(fetch(reference_picture, reference_shape, false, position).rgb,
                        vec3(0.299, 0.587, 0.114)));
}

void main() {
  vec2 in_pane = gl_FragCoord.xy;
  bool left = in_pane.x < divider;
  if (mode == SIDE_BY_SIDE && !left) in_pane.x -= divider;
  bool shows_input = mode == INPUT || (left && (mode == WIPE || mode == SIDE_BY_SIDE));
  // The two differ in shape after a transpose, and are centred on one another.
  ivec2 input_size = input_shape.xy, result_size = result_shape.xy;
  ivec2 size = shows_input ? input_size : result_size;
  vec2 position = (in_pane - origin) / zoom - vec2((max(input_size, result_size) - size) / 2);
  if (any(lessThan(position, vec2(0.0))) || any(greaterThanEqual(position, vec2(size)))) {
    colour = vec4(background, 1.0);
    return;
  }

  vec3 shown;
  if (mode == DIFFERENCE) {
    shown = difference(position);
  } else {
    vec4 pixel;
    if (shows_input) {
      pixel = resample(input_picture, input_shape, input_is_linear, position);
    } else {
      pixel = resample(result_picture, result_shape, false, position);
    }
    ivec2 square = ivec2(in_pane / checker_size);
    shown = pixel.rgb + (1.0 - pixel.a) * ((square.x + square.y) % 2 == 0 ? 0.8 : 0.6);
  }

  // Lines between pixels, once they are large.
  bool on_line = zoom >= 16.0 && any(lessThan(fract(position) * zoom, vec2(1.0)));
  colour = vec4(on_line ? mix(shown, vec3(0.0), 0.25) : shown, 1.0);
}
