#pragma once

#include <texel/engine.h>

#include <functional>

// The pixel maths as the manual defines them, in double and by the plainest route. It shares no code
// with the engine but for the transfer curves, which have tests of their own.
namespace reference {

struct Pixel : std::array<double, 4> {
    void add(const Pixel& other, double weight) {
        for (int c = 0; c < 4; ++c)
            (*this)[c] += other[c] * weight;
    }
};

/// Working pixels: colour multiplied by alpha.
struct Picture {
    texel::Size size;
    std::function<Pixel(int x, int y)> at;
};

/// The pixels at which a result is computed and checked: every crossing of a column and a row.
struct Grid {
    std::vector<int> columns;
    std::vector<int> rows;

    static Grid whole(texel::Size size);
    /// Both edges, and lines spread between them.
    static Grid sparse(texel::Size size, int lines);
};

/// A pixel's numbers as stored, white being 1.
Pixel storedPixel(const texel::Image& image, int x, int y);
Picture decode(const texel::Image& image, texel::Light light);
texel::Size sizeAfter(texel::Size size, const texel::Step& step);

/// Compares a result with the definition. 1 is the promised accuracy, so more than 1 is a failure.
struct Verdict {
    double error = 0;
    std::string where;
};

/// With `lines`, only a sparse grid is computed where that is enough, which suits very large images.
Verdict judge(const texel::Image& result, const texel::Image& source, std::span<const texel::Step> steps,
              texel::Light light = texel::Light::Linear, int lines = 0);

} // namespace reference
