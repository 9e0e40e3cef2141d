#pragma once

#include <texel/engine.h>

#include <optional>
#include <span>
#include <vector>

namespace texel {

// Work on several images of one size and type.

enum class Fold { Max, Mean };

/// What a step "project" asks for. The engine knows no axes: to it an image is a stack of one, which such a
/// step leaves as it is, and whoever has the stack folds it with a Projector.
struct Projection {
    Fold fold = Fold::Max;
    /// One of N, T, Z and C, or 0 for the usual one.
    char axis = 0;
};

/// Empty for any other step, and for one that is switched off.
std::optional<Projection> projectionOf(const Step& step);

/// Folds images in host memory into one as they come, and holds none of them. Missing values are passed over.
class Projector {
public:
    /// Only the mean of colour depends on the light: greys and data go by their numbers.
    explicit Projector(Fold fold, Light light = Light::Linear) : fold_(fold), light_(light) {}

    /// Throws for one that is unlike the first.
    void add(const Image& image);
    Image result() const;

    /// The mean of data is floats.
    static Format resultFormat(Fold fold, Format format);

private:
    bool decodes() const;
    template <Depth D>
    void keepLarger(const Image& image, int y);
    template <Depth D>
    void addUp(const Image& image, int y, std::span<const float> lightOfLevel);
    void divide(Image& mean, int y) const;

    Fold fold_;
    Light light_;
    Size size_;
    Format format_;
    Point origin_;
    Image largest_;
    /// For each sample. Straight colour counts by its alpha.
    std::vector<double> sums_;
    std::vector<float> weights_;
};

/// One channel by itself, as data in the file's own numbers.
Surface channelOf(const Engine& engine, const Surface& image, int channel);
Format formatOfChannel(const Format& format);

/// A part as an image of its own, with no origin.
Surface partOf(const Engine& engine, const Surface& image, Rect part);

/// Each strip holds frames of the tile's size, one below the other. They fill rows of so many columns, and
/// the last one also any cells that are left, so that those change no range.
Surface mosaicOf(const Engine& engine, std::span<const Surface> strips, Size tile, int columns);

} // namespace texel
