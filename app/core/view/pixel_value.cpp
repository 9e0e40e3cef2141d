#include "core/view/pixel_value.h"

#include <cmath>

namespace texelview {

using namespace texel;

int rowOf(const Format& format, int channel) {
    return format.isAlpha(channel) ? 3 : channel;
}

std::array<QString, 4> rowNames(const Format& format) {
    std::array<QString, 4> names;
    for (const int channel : format.ownChannels())
        names[rowOf(format, channel)] = QString::fromStdString(format.nameOf(channel));
    return names;
}

QString valueText(long double value, int digits) {
    if (!std::isfinite(value))
        return std::isnan(value) ? "NaN" : value > 0 ? "+∞" : "−∞";
    if (value != std::floor(value) || std::abs(value) >= 0x1p64L)
        return QString::number(double(value), 'g', digits);
    return (value < 0 ? "-" : "") + QString::number(quint64(std::abs(value)));
}

PixelValue PixelValue::at(const Image& image, int x, int y) {
    const Format& format = image.format();
    PixelValue value{{0, 0, 0, format.white()}, format.white(), format.isData(), format.storesLight()};
    for (int c = 0; c < format.channels; ++c) {
        // A long double holds any 64-bit integer.
        long double& number = value.channels[rowOf(format, c)] = image.number(x, y, c);
        if (format.depth == Depth::I64)
            number = image.row<std::int64_t>(y)[x * format.channels + c];
        else if (format.depth == Depth::U64)
            number = image.row<std::uint64_t>(y)[x * format.channels + c];
    }
    if (format.channels == 1 || format.isAlpha(1))
        value.channels[1] = value.channels[2] = value.channels[0];
    return value;
}

std::optional<long double> PixelValue::difference(const PixelValue& a, const PixelValue& b, int row) {
    const bool areNumbers = a.isData || b.isData;
    if (!areNumbers && a.isLight != b.isLight)
        return {};
    return (areNumbers || a.white == b.white ? b.channels[row] : b.channels[row] * a.white / b.white) -
           a.channels[row];
}

} // namespace texelview
