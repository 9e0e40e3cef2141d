#include "io/codecs/module/module_decoder.h"

#include <QMap>
#include <QtEndian>

namespace texelview::io {
namespace {

template <typename Number>
double numberAt(const InputFile& source, std::int64_t offset, bool isBigEndian) {
    const QByteArray bytes = source.bytes(offset, sizeof(Number));
    return isBigEndian ? qFromBigEndian<Number>(bytes.constData())
                       : qFromLittleEndian<Number>(bytes.constData());
}

template <typename Number, int Width, int Height, bool IsBigEndian>
void checkSizeAt(const InputFile& source) {
    texel::checkedSize(numberAt<Number>(source, Width, IsBigEndian),
                       numberAt<Number>(source, Height, IsBigEndian));
}

} // namespace

void checkDdsSize(const InputFile& source) {
    checkSizeAt<quint32, 16, 12, false>(source);
}

void checkPsdSize(const InputFile& source) {
    checkSizeAt<quint32, 18, 14, true>(source);
    constexpr int cmyk = 4;
    // OpenImageIO mixes up their channels.
    if (numberAt<quint16>(source, 24, true) == cmyk && numberAt<quint16>(source, 12, true) > 4)
        throw unsupported("PSD in CMYK with transparency or further channels");
}

void checkTargaSize(const InputFile& source) {
    checkSizeAt<quint16, 12, 14, false>(source);
}

/// OpenImageIO does not notice that a DPX file is cut short.
void checkDpxSize(const InputFile& source) {
    const bool isBigEndian = source.bytes(0, 1) == "S";
    const texel::Size size = texel::checkedSize(numberAt<quint32>(source, 772, isBigEndian),
                                                numberAt<quint32>(source, 776, isBigEndian));
    const QMap<int, int> samplesByDescriptor{{50, 3},  {51, 4},  {52, 4}, {100, 2},
                                             {101, 3}, {102, 3}, {103, 4}};
    const auto samples = size.pixels() * samplesByDescriptor.value(uchar(source.bytes(800, 1).front()), 1);
    const int bits = uchar(source.bytes(803, 1).front());
    const bool isPadded = numberAt<quint16>(source, 804, isBigEndian) != 0;
    const bool isRunLengthCoded = numberAt<quint16>(source, 806, isBigEndian) == 1;
    if (!isRunLengthCoded)
        source.require(std::int64_t(numberAt<quint32>(source, 4, isBigEndian)),
                       isPadded && bits == 10 ? samples * 4 / 3
                                              : samples * (isPadded && bits == 12 ? 16 : bits) / 8);
}

void checkJpeg2000Size(const InputFile& source) {
    const auto start =
        source.bytes(0, std::min<std::int64_t>(source.size(), 1 << 22)).indexOf("\xff\x4f\xff\x51");
    const auto number = [&](int index) { return numberAt<quint32>(source, start + 8 + 4 * index, true); };
    if (start >= 0)
        texel::checkedSize(number(0) - number(2), number(1) - number(3));
}

} // namespace texelview::io
