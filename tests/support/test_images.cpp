#include "support/test_images.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

namespace test_images {

using namespace texel;
using reference::Pixel;

Image painted(Size size, const Format& format, const std::function<Pixel(int, int)>& pixel) {
    Image image(size, format);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            Pixel value = pixel(x, y);
            value[3] = format.hasAlpha ? value[3] : 1;
            for (int c = 0; c < 4; ++c) {
                const double unit = std::clamp(value[c], 0.0, 1.0);
                if (format.depth == Depth::U8)
                    image.row<std::uint8_t>(y)[4 * x + c] = std::uint8_t(int(unit * 510 + 1) / 2);
                else if (format.depth == Depth::U16)
                    image.row<std::uint16_t>(y)[4 * x + c] = std::uint16_t(int(unit * 131070 + 1) / 2);
                else
                    image.row<float>(y)[4 * x + c] = float(value[c]);
            }
        }
    }
    return image;
}

Image flat(Size size, const Pixel& pixel, Depth depth) {
    return painted(size, {.depth = depth, .hasAlpha = pixel[3] != 1}, [&](int, int) { return pixel; });
}

Image checkerboard(Size size, int square, Depth depth) {
    return painted(size, {.depth = depth, .hasAlpha = false}, [&](int x, int y) {
        const double level = (x / square + y / square) % 2;
        return Pixel{{level, level, level, 1}};
    });
}

Image hostile(Size size, const Format& format, unsigned seed) {
    std::mt19937 random(seed);
    const auto unit = [&] { return double(random()) / std::mt19937::max(); };
    const int patch = 1 + int(random() % 24);
    const double peak = format.depth == Depth::F32 ? 8 : 1;
    return painted(size, format, [&](int x, int y) {
        const unsigned kind = ((x / patch * 7919U + y / patch * 104729U + seed) * 2654435761U) >> 20;
        const auto color = [&] { return kind % 3 == 0 ? 0 : kind % 3 == 1 ? peak : peak * unit(); };
        const double alpha = kind / 3 % 5 == 0 ? 0 : kind / 3 % 5 == 1 ? unit() : 1;
        return Pixel{{color(), color(), color(), alpha}};
    });
}

Image photoLike(Size size, const Format& format, unsigned seed) {
    std::vector<double> wave(8192);
    for (std::size_t i = 0; i < wave.size(); ++i)
        wave[i] = std::sin(double(i) * 6.283185307 / double(wave.size()));
    unsigned state = seed;
    return painted(size, format, [&](int x, int y) {
        const auto at = [&](int across, int down) { return wave[(x * across + y * down) & 8191]; };
        state = state * 1664525U + 1013904223U;
        const auto grain = [&](int shift) { return ((state >> shift & 255) - 127.5) / 4096; };
        const double shapes = at(13, 5) * at(3, 17) > 0.2 ? 0.15 : -0.1;
        return Pixel{{0.5 + 0.3 * at(3, 1) + shapes + grain(24), 0.5 + 0.3 * at(1, 4) + shapes + grain(16),
                      0.45 + 0.3 * at(5, 3) + shapes + grain(8), 0.6 + 0.45 * at(7, 9)}};
    });
}

Step tableStep(int curvesSize, int cubeSize) {
    ColorTable table{{.size = curvesSize, .low = {0, 0.1, 0}, .high = {1, 0.9, 2}}, {.size = cubeSize}};
    for (int i = 0; i < curvesSize; ++i) {
        const float t = float(i) / float(curvesSize - 1);
        table.curves.entries.insert(table.curves.entries.end(), {t * t, 1 - t, t * (2 - t), 0});
    }
    for (int i = 0; i < cubeSize * cubeSize * cubeSize; ++i) {
        const auto axis = [&](int stride) {
            const int index = i / stride % cubeSize;
            return float(index) / float(cubeSize - 1);
        };
        const float r = axis(1);
        const float g = axis(cubeSize);
        const float b = axis(cubeSize * cubeSize);
        table.cube.entries.insert(table.cube.entries.end(),
                                  {r * (1.1F - 0.5F * g), g * b + 0.1F * r, b - 0.4F * r * g, 0});
    }
    Step step = makeStep(StepKind::Lut);
    step.table = std::make_shared<const ColorTable>(std::move(table));
    return step;
}

Step withImage(StepKind kind, const Image& second, const std::vector<double>& values) {
    Step step = makeStep(kind, values);
    step.image = std::make_shared<const SecondImage>(second);
    return step;
}

bool samePixels(const Image& a, const Image& b) {
    return a.size() == b.size() && a.format().depth == b.format().depth &&
           std::memcmp(a.row(0), b.row(0), a.bytes()) == 0;
}

} // namespace test_images
