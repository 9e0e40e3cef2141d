#include "support/reference.h"

#include "support/reference_steps.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

namespace reference {

using namespace texel;

namespace {

double whiteOf(Depth depth) {
    return depth == Depth::U8 ? 255 : depth == Depth::U16 ? 65535 : 1;
}

std::vector<int> lineIndices(int length, int lines) {
    std::vector<int> indices(std::min(length, lines));
    for (int i = 0; i < std::ssize(indices); ++i)
        indices[i] = int(std::int64_t{i} * (length - 1) / std::max<int>(int(indices.size()) - 1, 1));
    return indices;
}

/// What the result should store, before rounding, white being 1.
Pixel expectedStored(Pixel working, const Format& format, bool workingIsEncoded) {
    const double alpha = working[3];
    const bool isFloat = format.depth == Depth::F32;
    for (int c = 0; c < 3 && !format.premultiplied; ++c) {
        double& value = working[c];
        value = alpha > 0 ? value / alpha : 0;
        if (isFloat && workingIsEncoded)
            value = format.space.curve.toLinear(value, c);
        if (!isFloat && !workingIsEncoded)
            value = format.space.curve.toEncoded(std::clamp(value, 0.0, 1.0), c);
    }
    for (double& value : working)
        value = isFloat ? value : std::clamp(value, 0.0, 1.0);
    return working;
}

} // namespace

Grid Grid::whole(Size size) {
    return sparse(size, maxSide);
}

Grid Grid::sparse(Size size, int lines) {
    return {lineIndices(size.width, lines), lineIndices(size.height, lines)};
}

Pixel storedPixel(const Image& image, int x, int y) {
    const auto read = [&](const auto* row) {
        const double white = whiteOf(image.format().depth);
        return Pixel{
            {row[4 * x] / white, row[4 * x + 1] / white, row[4 * x + 2] / white, row[4 * x + 3] / white}};
    };
    switch (image.format().depth) {
    case Depth::U8: return read(image.row<std::uint8_t>(y));
    case Depth::U16: return read(image.row<std::uint16_t>(y));
    default: return read(image.row<float>(y));
    }
}

Picture decode(const Image& image, Light light) {
    const Format& format = image.format();
    const double white = whiteOf(format.depth);
    std::vector<double> levels;
    if (format.depth != Depth::F32 && light == Light::Linear)
        for (int level = 0; level <= int(white); ++level)
            for (int c = 0; c < 3; ++c)
                levels.push_back(format.space.curve.toLinear(level / white, c));
    return {image.size(), [image, white, levels = std::move(levels)](int x, int y) {
                Pixel pixel = storedPixel(image, x, y);
                for (int c = 0; c < 3; ++c) {
                    if (!levels.empty())
                        pixel[c] = levels[3 * std::size_t(pixel[c] * white + 0.25) + c];
                    if (!image.format().premultiplied)
                        pixel[c] *= pixel[3];
                }
                return pixel;
            }};
}

Verdict judge(const Image& result, const Image& source, std::span<const Step> steps, Light light, int lines) {
    const bool workingIsEncoded = light == Light::Encoded && source.format().depth != Depth::F32;
    Picture picture = decode(source, light);
    Grid grid = Grid::whole(picture.size);
    ColorSpace space = source.format().space;
    for (const Step& step : steps) {
        const Size size = sizeAfter(picture.size, step);
        const bool restKeepsPlaces = std::all_of(&step + 1, steps.data() + steps.size(),
                                                 [](const Step& later) { return reachOf(later) == 0; });
        grid = lines > 0 && restKeepsPlaces ? Grid::sparse(size, lines) : Grid::whole(size);
        picture = apply(picture, step, grid,
                        {space, workingIsEncoded, source.format().premultiplied,
                         source.format().isData() || traitsOf(source.format().depth).isFloat});
        space = describe(step.kind).name == "convert" ? targetOf(step) : space;
    }
    if (picture.size != result.size())
        return {INFINITY, "the size is " + toString(result.size()) + ", not " + toString(picture.size)};

    Format format = result.format();
    format.space = space;
    const double white = whiteOf(format.depth);
    double peak = 1e-30;
    for (const int y : grid.rows)
        for (const int x : grid.columns)
            peak = std::max(peak, std::ranges::max(picture.at(x, y)));
    // Dividing by a tiny alpha gives stored floats far above the rest. Each counts as the peak for its
    // own pixel only, so that one of them cannot excuse the whole image.
    const auto tolerance = [&](double stored) {
        return white == 255 ? 1 : white == 65535 ? 32 : 0.0005 * std::max(peak, std::abs(stored));
    };

    Verdict verdict;
    for (const int y : grid.rows) {
        for (const int x : grid.columns) {
            const Pixel expected = expectedStored(picture.at(x, y), format, workingIsEncoded);
            const Pixel actual = storedPixel(result, x, y);
            for (int c = 0; c < 4; ++c) {
                const auto level = [&](double v) { return white > 1 ? std::round(v * white) : v; };
                const double weight = c == 3 || format.premultiplied ? 1 : std::clamp(expected[3], 0.0, 1.0);
                const double error =
                    std::abs(level(actual[c]) - level(expected[c])) * weight / tolerance(expected[c]);
                if (error <= verdict.error)
                    continue;
                std::ostringstream where;
                where << "channel " << c << " of (" << x << ", " << y << ") is " << actual[c] * white
                      << ", not " << expected[c] * white << " (alpha " << expected[3] << ')';
                verdict = {std::isnan(error) ? INFINITY : error, where.str()};
            }
        }
    }
    return verdict;
}

} // namespace reference
