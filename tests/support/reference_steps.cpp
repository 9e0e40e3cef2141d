#include "support/reference_steps.h"
#include "support/reference_filters.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace reference {

using namespace texel;
using std::numbers::pi;

namespace {

using Taps = std::vector<std::pair<int, double>>;

std::map<StepKind, Definition> definitions;

double kernel(Filter filter, double distance) {
    const double x = std::abs(distance);
    if (filter == Filter::Bilinear)
        return std::max(0.0, 1 - x);
    if (filter == Filter::Bicubic)
        return x < 1   ? 1.5 * x * x * x - 2.5 * x * x + 1
               : x < 2 ? -0.5 * x * x * x + 2.5 * x * x - 4 * x + 2
                       : 0;
    return x == 0 ? 1 : x < 3 ? 3 * std::sin(pi * x) * std::sin(pi * x / 3) / (pi * pi * x * x) : 0;
}

/// Normalised, with the edge rule applied and each pixel listed once.
template <typename Weight>
Taps tapsAround(double centre, double reach, int length, Edge edge, Weight weight) {
    Taps all;
    double sum = 0;
    for (int i = int(std::floor(centre - reach)); i <= centre + reach; ++i) {
        const double value = weight(i + 0.5 - centre);
        sum += value;
        if (const int pixel = edgePixel(i, length, edge); pixel >= 0 && value != 0)
            all.emplace_back(pixel, value);
    }
    std::sort(all.begin(), all.end());
    Taps taps;
    for (const auto& [pixel, value] : all) {
        if (taps.empty() || taps.back().first != pixel)
            taps.emplace_back(pixel, 0);
        taps.back().second += value / sum;
    }
    return taps;
}

Filter filterOf(const Step& step) {
    return step.filter.value_or(*describe(step.kind).filter);
}

Taps filterTaps(const Step& step, double centre, double widening, int length) {
    if (step.filter != Filter::Nearest)
        return tapsAround(centre, 3 * widening, length, step.edge,
                          [&](double d) { return kernel(filterOf(step), d / widening); });
    const int pixel = edgePixel(int(std::floor(centre + 1e-9)), length, step.edge);
    return pixel < 0 ? Taps{} : Taps{{pixel, 1}};
}

/// Computes `value(column index, row index)` over the grid, once.
template <typename Value>
Picture tabulated(Size size, const Grid& grid, Value value) {
    auto pixels = std::make_shared<std::vector<Pixel>>();
    for (std::size_t j = 0; j < grid.rows.size(); ++j)
        for (std::size_t i = 0; i < grid.columns.size(); ++i)
            pixels->push_back(value(i, j));
    return {size, [pixels, grid, size](int x, int y) {
                const auto index = [](const std::vector<int>& lines, int line, int length) {
                    return std::ssize(lines) == length ? line
                                                       : std::ranges::find(lines, line) - lines.begin();
                };
                return (*pixels)[index(grid.rows, y, size.height) * grid.columns.size() +
                                 index(grid.columns, x, size.width)];
            }};
}

/// `taps(output, source length, output length)` describes both axes.
template <typename TapsFor>
Picture separable(const Picture& source, Size size, const Grid& grid, TapsFor taps) {
    std::vector<Taps> across;
    std::vector<Taps> down;
    across.reserve(grid.columns.size());
    down.reserve(grid.rows.size());
    for (const int x : grid.columns)
        across.push_back(taps(x, source.size.width, size.width));
    for (const int y : grid.rows)
        down.push_back(taps(y, source.size.height, size.height));
    std::vector<std::vector<Pixel>> filteredRows(source.size.height);
    return tabulated(size, grid, [&](std::size_t i, std::size_t j) {
        Pixel sum{};
        for (const auto& [y, weight] : down[j]) {
            auto& row = filteredRows[y];
            while (row.size() < across.size()) {
                Pixel line{};
                for (const auto& [x, columnWeight] : across[row.size()])
                    line.add(source.at(x, y), columnWeight);
                row.push_back(line);
            }
            sum.add(row[i], weight);
        }
        return sum;
    });
}

template <typename Value>
Picture perPixel(Size size, const Grid& grid, Value value) {
    return tabulated(size, grid,
                     [&](std::size_t i, std::size_t j) { return value(grid.columns[i], grid.rows[j]); });
}

/// Within the values under the kernel, and without a halo around those under its middle lobe.
Pixel withoutRinging(Pixel value, const Picture& source, const Step& step, std::array<double, 2> centre,
                     std::array<double, 2> lobe) {
    const auto boundsWithin = [&](double lobes) {
        Pixel low{{INFINITY, INFINITY, INFINITY, INFINITY}};
        Pixel high{{-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
        const auto taps = [&](int axis, int length) {
            std::vector<int> all;
            const double reach = lobe[axis] * lobes - 1e-4;
            for (int i = int(std::floor(centre[axis] - reach)); i <= centre[axis] + reach; ++i)
                if (std::abs(i + 0.5 - centre[axis]) < reach)
                    all.push_back(edgePixel(i, length, step.edge));
            return all;
        };
        for (const int y : taps(1, source.size.height)) {
            for (const int x : taps(0, source.size.width)) {
                const Pixel p = x < 0 || y < 0 ? Pixel{} : source.at(x, y);
                for (int c = 0; c < 4; ++c)
                    std::tie(low[c], high[c]) = std::pair(std::min(low[c], p[c]), std::max(high[c], p[c]));
            }
        }
        return std::pair(low, high);
    };
    const auto [low, high] = boundsWithin(1);
    const auto [least, most] = boundsWithin(filterOf(step) == Filter::Lanczos ? 3 : 2);
    for (int c = 0; c < 4; ++c) {
        const double middle = (low[c] + high[c]) / 2;
        const double room = std::max(5 * (high[c] - low[c]) - std::abs(value[c] - middle), 0.0);
        value[c] = std::clamp(std::clamp(value[c], middle - room, middle + room), least[c], most[c]);
    }
    return value;
}

Picture scale(const Picture& source, const Step& step, Size size, const Grid& grid, bool limitsRinging) {
    Picture sharp = separable(source, size, grid, [&](int x, int from, int to) {
        return filterTaps(step, (x + 0.5) * from / to, std::max(1.0, double(from) / to), from);
    });
    if (!limitsRinging)
        return sharp;
    const std::array steps{double(source.size.width) / size.width, double(source.size.height) / size.height};
    const auto lobeOf = [](double by) { return by == 1 ? 0.1 : std::max(by, 1.0); };
    return perPixel(size, grid, [&](int x, int y) {
        return withoutRinging(sharp.at(x, y), source, step, {(x + 0.5) * steps[0], (y + 0.5) * steps[1]},
                              {lobeOf(steps[0]), lobeOf(steps[1])});
    });
}

Picture blur(const Picture& source, double sigma, Edge edge, const Grid& grid) {
    return separable(source, source.size, grid, [&](int x, int length, int) {
        return tapsAround(x + 0.5, 8 * sigma + 1, length, edge,
                          [&](double d) { return d == 0 ? 1 : std::exp(-d * d / (2 * sigma * sigma)); });
    });
}

Picture rotate(const Picture& source, const Step& step, Size size, const Grid& grid, bool limitsRinging) {
    const double c = std::cos(step.numbers()[0] * pi / 180);
    const double s = std::sin(step.numbers()[0] * pi / 180);
    return perPixel(size, grid, [&](int x, int y) {
        const double dx = x + 0.5 - size.width / 2.0;
        const double dy = y + 0.5 - size.height / 2.0;
        const std::array centre{source.size.width / 2.0 + c * dx + s * dy,
                                source.size.height / 2.0 - s * dx + c * dy};
        const Taps across = filterTaps(step, centre[0], 1, source.size.width);
        const Taps down = filterTaps(step, centre[1], 1, source.size.height);
        Pixel sum{};
        for (const auto& [row, rowWeight] : down)
            for (const auto& [column, columnWeight] : across)
                sum.add(source.at(column, row), rowWeight * columnWeight);
        return limitsRinging ? withoutRinging(sum, source, step, centre, {1, 1}) : sum;
    });
}

} // namespace

int edgePixel(int i, int length, Edge edge) {
    switch (edge) {
    case Edge::Clamp: return std::clamp(i, 0, length - 1);
    case Edge::Wrap: return (i % length + length) % length;
    case Edge::Transparent: return i < 0 || i >= length ? -1 : i;
    default: i = (i % (2 * length) + 2 * length) % (2 * length); return std::min(i, 2 * length - 1 - i);
    }
}

void define(std::string_view stepName, const Definition& definition) {
    definitions[stepKindNamed(stepName)] = definition;
}

Size sizeAfter(Size size, const Step& step) {
    const auto v = step.numbers();
    const auto side = [](double exact) { return std::max(1, int(std::floor(exact + 0.500000001))); };
    if (step.kind == StepKind::Scale)
        return {side(size.width * v[0]), side(size.height * v[1])};
    if (step.kind == StepKind::Resize)
        return {side(v[0] > 0 ? v[0] : size.width * v[1] / size.height),
                side(v[1] > 0 ? v[1] : size.height * v[0] / size.width)};
    if (step.kind == StepKind::Crop)
        return {int(v[0]), int(v[1])};
    if (step.kind != StepKind::Rotate)
        return size;
    const double c = std::abs(std::cos(v[0] * pi / 180));
    const double s = std::abs(std::sin(v[0] * pi / 180));
    return {int(std::ceil(size.width * c + size.height * s - 1e-6)),
            int(std::ceil(size.width * s + size.height * c - 1e-6))};
}

Picture apply(const Picture& source, const Step& step, const Grid& grid, const Meaning& meaning) {
    const Size size = sizeAfter(source.size, step);
    if (const auto own = definitions.find(step.kind); own != definitions.end())
        return perPixel(size, grid, [&](int x, int y) { return own->second(source, step, x, y); });
    if (const Definition filter = filterDefinition(describe(step.kind).name, meaning))
        return perPixel(size, grid, [&](int x, int y) { return filter(source, step, x, y); });
    switch (step.kind) {
    case StepKind::Copy: return source;
    case StepKind::Scale:
    case StepKind::Resize: return scale(source, step, size, grid, meaning.isUnbounded && !step.filter);
    case StepKind::Rotate: return rotate(source, step, size, grid, meaning.isUnbounded && !step.filter);
    case StepKind::Blur: return blur(source, step.numbers()[0], step.edge, grid);
    case StepKind::Sharpen:
        return perPixel(size, grid,
                        [&, blurred = blur(source, step.numbers()[0], step.edge, grid)](int x, int y) {
                            Pixel sum{};
                            sum.add(source.at(x, y), 1 + step.numbers()[1]);
                            sum.add(blurred.at(x, y), -step.numbers()[1]);
                            return sum;
                        });
    case StepKind::Flip:
        return perPixel(size, grid, [&](int x, int y) {
            return step.numbers()[0] == 0 ? source.at(size.width - 1 - x, y)
                                          : source.at(x, size.height - 1 - y);
        });
    case StepKind::Crop:
        return perPixel(size, grid, [&](int x, int y) {
            return source.at(x + int(step.numbers()[2]), y + int(step.numbers()[3]));
        });
    default:
        return perPixel(size, grid, [&, change = pixelStep(step, size, meaning)](int x, int y) {
            return change(source.at(x, y), x, y);
        });
    }
}

} // namespace reference
