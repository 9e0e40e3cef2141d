#pragma once

#include <texel/engine.h>

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace texel {

/// How the numbers that a video stores become a picture.
struct VideoCoding {
    /// From 8 to 16.
    int bits = 8;
    bool isFullRange = false;
    /// From luma in 0 to 1 and two differences around 0. Empty where the planes are red, green and blue.
    std::optional<Matrix3> toRgb;
    /// The pixels from one sample of chroma to the next, and the place of the first.
    Size chromaStep{1, 1};
    std::array<double, 2> chromaOrigin{};
    /// Of the picture: RGBA of 8 or 16 bits, or with `light` of floats.
    Format format;
    /// For HDR: the light at evenly spaced signals from 0 to 1.
    std::vector<float> light;
    /// For HLG, whose light is the scene's: the display's white.
    std::optional<double> displayPeak;
    /// Flips and right angles.
    std::vector<Step> upright;
};

/// One frame as its decoder left it, on an engine. It never changes, and any thread may use it.
class VideoFrame {
public:
    /// One or three planes of colour, and perhaps one of alpha. Those in device memory are as NVDEC gives
    /// them: samples lie in their high bits, and one image of two channels may hold both differences.
    VideoFrame(Engine engine, std::shared_ptr<const VideoCoding> coding, std::span<const Image> planes);

    const Engine& engine() const { return engine_; }
    const VideoCoding& coding() const { return *coding_; }
    /// As they are stored, and not turned.
    const std::vector<Surface>& planes() const { return planes_; }
    std::size_t bytes() const;
    VideoFrame copiedTo(const Engine& engine) const;

    /// Made anew by each call. Chroma is interpolated linearly.
    Surface picture() const;
    bool hasLuma() const { return coding_->toRgb.has_value(); }
    /// As data with a Format::lumaRange; empty for RGB.
    Surface luma() const;

private:
    Engine engine_;
    std::shared_ptr<const VideoCoding> coding_;
    std::vector<Surface> planes_;
};

/// A few numbers that lie as far from another frame's as the two frames' coarse brightness does, whatever
/// their sizes.
using Fingerprint = std::array<float, 64>;
/// For a frame that cannot be read.
Fingerprint unknownFingerprint();
/// Of a picture, of data, or of stored luma.
Fingerprint fingerprintOf(const Engine& engine, const Surface& image, std::optional<Rect> region = {});

/// Which frames of two videos show the same. All count from 1.
struct FrameMatch {
    /// The frames by which B's content comes later, where it starts.
    int shift = 0;
    /// B's frame for each of A's, or 0.
    std::vector<int> partners;
    /// A's frames that B has left out, and B's that show the one before again.
    std::vector<int> dropped;
    std::vector<int> repeated;
    /// Those of one video that come after the other's end, as far as no shift explains them.
    int surplus = 0;

    bool isInStep() const { return shift == 0 && dropped.empty() && repeated.empty(); }
    bool operator==(const FrameMatch&) const = default;
};

/// Frames stay in step unless others fit far better.
FrameMatch matchFrames(std::span<const Fingerprint> a, std::span<const Fingerprint> b);

} // namespace texel
