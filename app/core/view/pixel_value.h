#pragma once

#include <texel/image.h>

#include <QString>

namespace texelview {

/// A readout has four rows. A grey takes the first and alpha the last; the others have no name.
int rowOf(const texel::Format& format, int channel);
std::array<QString, 4> rowNames(const texel::Format& format);

/// Whole numbers in full, and others to so many digits.
QString valueText(long double value, int digits = 6);

/// A pixel in its file's own numbers.
struct PixelValue {
    /// By row. A grey is in all of the first three, and a missing alpha is white.
    std::array<long double, 4> channels{};
    double white = 1;
    bool isData = false;
    bool isLight = false;

    static PixelValue at(const texel::Image& image, int x, int y);
    /// B - A in A's numbers; empty if one is light and the other encoded.
    static std::optional<long double> difference(const PixelValue& a, const PixelValue& b, int row);
};

} // namespace texelview
