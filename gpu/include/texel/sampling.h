#pragma once

namespace texel {

enum class Filter { Nearest, Bilinear, Bicubic, Lanczos };

/// What lies outside an image. Mirror repeats the edge pixel: cba|abc.
enum class Edge { Clamp, Mirror, Wrap, Transparent };

/// The values that steps work on: linear light, or the values as the image stores them.
enum class Light { Linear, Encoded };

} // namespace texel
