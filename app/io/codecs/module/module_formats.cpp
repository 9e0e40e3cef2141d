#include "io/codecs/module/module_formats.h"

#include "io/codecs/module/module_decoder.h"

#include <QMap>
#include <QtEndian>

#include <algorithm>

namespace texelview::io {
namespace {

using namespace std::string_view_literals;

/// Where a header gives its size, as some of the libraries take the memory for it on opening.
using SizeCheck = void (*)(const InputFile& source);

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

Reader through(const char* plugin, const char* format, const char* title, SizeCheck checkSize = nullptr) {
    return {format, title, [=](const InputFile& source, const ReadOptions& options) {
                if (checkSize)
                    checkSize(source);
                return openThroughModule(plugin, title, source, options);
            }};
}

} // namespace

std::optional<Reader> moduleReaderFor(std::string_view start) {
    const auto at = [&](std::size_t offset, std::string_view text) {
        return offset <= start.size() && start.substr(offset).starts_with(text);
    };
    // Its first 128 bytes may be anything, a TIFF header included.
    if (at(128, "DICM") && !at(0, "\x89PNG") && !at(0, "\xff\xd8") && !at(0, "P") && !at(0, "BM") &&
        !at(0, "\x93NUMPY"))
        return through("dicom", "dicom", "DICOM");
    if (at(0, "DDS "))
        return through("dds", "dds", "DDS", checkSizeAt<quint32, 16, 12, false>);
    if (at(0, "SDPX") || at(0, "XPDS"))
        return through("dpx", "dpx", "DPX", checkDpxSize);
    if (at(0, "8BPS"))
        return through("psd", "psd", "PSD", checkSizeAt<quint32, 18, 14, true>);
    if (at(0, "\0\0\0\x0cjP  "sv) || at(0, "\xff\x4f\xff\x51"))
        return through("jpeg2000", "jp2", "JPEG 2000", checkJpeg2000Size);
    constexpr std::array rawStarts{"FUJIFILM"sv, "IIRO"sv,  "IIRS"sv, "MMOR"sv,
                                   "IIU\0"sv,    "\0MRM"sv, "FOVb"sv};
    if (std::ranges::any_of(rawStarts, [&](std::string_view text) { return at(0, text); }) ||
        at(4, "ftypcrx ") || at(6, "HEAPCCDR") || (at(0, "II*") && (at(8, "CR\2") || at(8, "IIII"))))
        return rawReader();
    return {};
}

bool mayBeTarga(std::string_view start) {
    if (start.size() < 18)
        return false;
    const auto isOneOf = [&](int offset, std::initializer_list<int> values) {
        return std::ranges::count(values, start[offset]) > 0;
    };
    const bool isIndexed = start[1] == 1 && isOneOf(2, {1, 9}) && isOneOf(7, {15, 16, 24, 32});
    return (isIndexed || (isOneOf(1, {0, 1}) && isOneOf(2, {2, 3, 10, 11}))) &&
           isOneOf(16, {8, 15, 16, 24, 32}) && start.substr(12, 2) != "\0\0"sv &&
           start.substr(14, 2) != "\0\0"sv;
}

Reader targaReader() {
    return through("targa", "tga", "TGA", checkSizeAt<quint16, 12, 14, false>);
}

Reader rawReader() {
    return through("raw", "raw", "camera raw");
}

QStringList moduleExtensions() {
    return {"tga", "dds", "dpx", "psd", "psb", "jp2", "j2k", "j2c", "dcm", "dng", "cr2",
            "cr3", "crw", "nef", "nrw", "arw", "srf", "sr2", "raf", "orf", "rw2", "rwl",
            "pef", "srw", "erf", "mrw", "3fr", "iiq", "kdc", "dcr", "x3f"};
}

} // namespace texelview::io
