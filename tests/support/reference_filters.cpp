#include "support/reference_filters.h"
#include <algorithm>
#include <cmath>

namespace reference {

using namespace texel;

namespace {

/// `rank` runs from 0 for the least value to 1 for the largest.
Definition ranked(double rank) {
    return [rank](const Picture& source, const Step& step, int x, int y) {
        const int radius = int(step.number("radius"));
        std::array<std::vector<double>, 4> values;
        for (int dy = -radius; dy <= radius; ++dy)
            for (int dx = -radius; dx <= radius; ++dx)
                for (int c = 0; const double value : pixelAt(source, step, x + dx, y + dy))
                    values[c++].push_back(value);
        Pixel picked{};
        for (int c = 0; c < 4; ++c) {
            const auto wanted = values[c].begin() + std::lround(rank * double(values[c].size() - 1));
            std::ranges::nth_element(values[c], wanted);
            picked[c] = *wanted;
        }
        return picked;
    };
}

Pixel bilateral(const Picture& source, const Step& step, int x, int y, const Meaning& meaning) {
    const auto guide = [&](Pixel p) {
        const double alpha = p[3] > 0 ? p[3] : 1;
        for (int c = 0; c < 3 && !meaning.encoded; ++c)
            p[c] = meaning.space.curve.toEncoded(p[c] / alpha, c) * alpha;
        return p;
    };
    const double sigma = step.number("sigma");
    const double range = step.number("range");
    const int radius = int(std::ceil(3 * sigma));
    const Pixel centre = guide(source.at(x, y));
    Pixel sum{};
    double total = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            const Pixel pixel = pixelAt(source, step, x + dx, y + dy);
            Pixel apart = guide(pixel);
            apart.add(centre, -1);
            const double squared =
                apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2] + apart[3] * apart[3];
            const double weight =
                std::exp(-(dx * dx + dy * dy) / (2 * sigma * sigma) - squared / (2 * range * range));
            sum.add(pixel, weight);
            total += weight;
        }
    }
    Pixel mean{};
    mean.add(sum, 1 / total);
    return mean;
}

Pixel correlated(const Picture& source, const Step& step, int x, int y, const NumberRows& weights,
                 double divisor) {
    const int top = y - int(weights.size()) / 2;
    const int left = x - int(weights[0].size()) / 2;
    Pixel sum{};
    double total = 0;
    bool hasNegative = false;
    for (int row = 0; row < std::ssize(weights); ++row) {
        for (int column = 0; column < std::ssize(weights[0]); ++column) {
            const double weight = weights[row][column] / divisor;
            sum.add(pixelAt(source, step, left + column, top + row), weight);
            total += weight;
            hasNegative |= weight < 0;
        }
    }
    sum[3] = hasNegative || total == 0 ? source.at(x, y)[3] : sum[3] / total;
    return sum;
}

Pixel sobel(const Picture& source, const Step& step, int x, int y) {
    const Pixel across = correlated(source, step, x, y, {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}, 8);
    const Pixel down = correlated(source, step, x, y, {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}}, 8);
    return {{std::hypot(across[0], down[0]), std::hypot(across[1], down[1]), std::hypot(across[2], down[2]),
             across[3]}};
}

} // namespace

Pixel pixelAt(const Picture& source, const Step& step, int x, int y) {
    const int column = edgePixel(x, source.size.width, step.edge);
    const int row = edgePixel(y, source.size.height, step.edge);
    return column < 0 || row < 0 ? Pixel{} : source.at(column, row);
}

Definition filterDefinition(std::string_view stepName, const Meaning& meaning) {
    if (stepName == "median" || stepName == "erode" || stepName == "dilate")
        return ranked(stepName == "median" ? 0.5 : stepName == "erode" ? 0 : 1);
    if (stepName == "bilateral")
        return [meaning](const Picture& source, const Step& step, int x, int y) {
            return bilateral(source, step, x, y, meaning);
        };
    if (stepName == "kernel")
        return [](const Picture& source, const Step& step, int x, int y) {
            return correlated(source, step, x, y, std::get<NumberRows>(step.get("weights")),
                              step.number("divisor"));
        };
    return stepName == "sobel" ? sobel : Definition();
}

Definition formulaDefinition(const std::function<double(const Reader&, int, int, int)>& value) {
    return [value](const Picture& source, const Step& step, int x, int y) {
        const Reader at = [&](int channel, int dx, int dy) {
            const Pixel p = pixelAt(source, step, x + dx, y + dy);
            return channel == 3 || p[3] <= 0 ? p[channel] : p[channel] / p[3];
        };
        Pixel result = source.at(x, y);
        for (int c = 0; c < 3; ++c)
            result[c] = value(at, c, x, y) * result[3];
        return result;
    };
}

} // namespace reference
