#include "texel/color.h"

#include "texel/error.h"

#include <algorithm>
#include <cmath>

namespace texel {

TransferCurve TransferCurve::srgb() {
    return TransferCurve(CurveParameters{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045});
}

TransferCurve TransferCurve::linear() {
    return TransferCurve(CurveParameters{});
}

TransferCurve TransferCurve::rec709() {
    // With the constants rounded to 1.099 and 0.018, the two pieces would not meet.
    constexpr double alpha = 1.099296826809442, beta = 0.018053968510807;
    return TransferCurve({1 / 0.45, 1 / alpha, (alpha - 1) / alpha, 1 / 4.5, 4.5 * beta});
}

TransferCurve::TransferCurve(Tables tables) : tables_(std::make_shared<const Tables>(std::move(tables))) {
    for (const auto& table : *tables_)
        if (table.size() < 2 || !std::is_sorted(table.begin(), table.end()))
            throw Error("a transfer curve needs two or more values that never fall");
}

double TransferCurve::toLinear(double encoded, int channel) const {
    if (tables_) {
        const auto& table = (*tables_)[channel];
        const double position = (encoded > 0 ? std::min(encoded, 1.0) : 0) * double(table.size() - 1);
        const auto below = std::min(std::size_t(position), table.size() - 2);
        return std::lerp(double(table[below]), double(table[below + 1]), position - double(below));
    }
    const auto& p = parameters_;
    const double e = std::abs(encoded);
    return std::copysign(e >= p.knee ? std::pow(p.scale * e + p.offset, p.gamma) : p.slope * e, encoded);
}

double TransferCurve::toEncoded(double linear, int channel) const {
    if (tables_) {
        const auto& table = (*tables_)[channel];
        if (!(linear > table.front()))
            return 0;
        if (linear >= table.back())
            return 1;
        const auto above = std::lower_bound(table.begin(), table.end(), linear);
        const double fraction = (linear - above[-1]) / (double(*above) - above[-1]);
        return (double(above - table.begin() - 1) + fraction) / double(table.size() - 1);
    }
    const auto& p = parameters_;
    const double l = std::abs(linear);
    return std::copysign(
        l >= p.slope * p.knee ? (std::pow(l, 1 / p.gamma) - p.offset) / p.scale : l / p.slope, linear);
}

bool TransferCurve::operator==(const TransferCurve& other) const {
    if (tables_ && other.tables_)
        return tables_ == other.tables_ || *tables_ == *other.tables_;
    return !tables_ && !other.tables_ && parameters_ == other.parameters_;
}

Matrix3 product(const Matrix3& left, const Matrix3& right) {
    Matrix3 result{};
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column)
            for (int k = 0; k < 3; ++k)
                result[row * 3 + column] += left[row * 3 + k] * right[k * 3 + column];
    return result;
}

Matrix3 inverse(const Matrix3& matrix) {
    const auto at = [&](int row, int column) { return matrix[row % 3 * 3 + column % 3]; };
    Matrix3 result{};
    for (int r = 0; r < 3; ++r)
        for (int c = 0; c < 3; ++c)
            result[c * 3 + r] = at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
    const double determinant = matrix[0] * result[0] + matrix[1] * result[3] + matrix[2] * result[6];
    if (!(std::abs(determinant) > 1e-12))
        throw Error("the colour space's primaries are degenerate");
    for (double& value : result)
        value /= determinant;
    return result;
}

Matrix3 conversion(const ColorSpace& from, const ColorSpace& to) {
    return from.toSrgb == to.toSrgb ? identityMatrix : product(inverse(to.toSrgb), from.toSrgb);
}

std::array<double, 3> luminanceOf(const Matrix3& toSrgb) {
    const Matrix3 weights = product({0.21263901, 0.71516868, 0.07219231}, toSrgb);
    return {weights[0], weights[1], weights[2]};
}

} // namespace texel
