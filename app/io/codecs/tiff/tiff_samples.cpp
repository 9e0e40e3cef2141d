#include "io/codecs/tiff/tiff_samples.h"

#include "io/codecs/bands.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace texelview::io {
namespace {

using enum texel::Depth;

/// The narrowest that holds the samples as they are.
texel::Depth ownDepth(const SampleLayout& layout) {
    const int size = std::bit_width(unsigned(layout.bits - 1) / 8);
    constexpr texel::Depth depths[][4]{{U8, U16, U32, U64}, {I8, I16, I32, I64}, {F16, F16, F32, F64}};
    return depths[int(layout.type)][size];
}

} // namespace

bool isJpegYCbCr(const TiffHandle& tiff) {
    return tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
           tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
           tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
}

TiffSamples::TiffSamples(const TiffHandle& tiff, bool extrasAreUnnamed, const ReadOptions& options,
                         Header& header) {
    layout.channels = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    layout.bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto usual = std::uint16_t(layout.channels >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    const int photometric = isJpegYCbCr(tiff) ? PHOTOMETRIC_RGB : tiff.field(TIFFTAG_PHOTOMETRIC, usual);
    switch (photometric) {
    case PHOTOMETRIC_MASK:
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK: header.model = ColorModel::Gray; [[fallthrough]];
    case PHOTOMETRIC_PALETTE: layout.colors = 1; break;
    case PHOTOMETRIC_CIELAB: isLab = true; [[fallthrough]];
    case PHOTOMETRIC_RGB: layout.colors = 3; break;
    case PHOTOMETRIC_SEPARATED:
        header.model = ColorModel::Cmyk;
        layout.colors = 4;
        break;
    default:
        if (std::array<char, 1024> reason{}; !TIFFRGBAImageOK(tiff.get(), reason.data()))
            throw unsupported("this form of TIFF colour model " + std::to_string(photometric));
        if (photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV)
            header.remarks << Text::tr("Its LogLuv values were tone-mapped to 8 bits.");
        needsLibtiffColor = true;
        return;
    }
    layout.inverted = photometric == PHOTOMETRIC_MINISWHITE;

    const int format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits = layout.bits;
    // libvips calls its Lab signed, though L* is not.
    layout.type = format == SAMPLEFORMAT_IEEEFP          ? SampleType::Float
                  : format == SAMPLEFORMAT_INT && !isLab ? SampleType::Signed
                                                         : SampleType::Unsigned;
    const bool isFloat = layout.type == SampleType::Float;
    const bool isPlain = photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_MINISBLACK;
    const bool known =
        isFloat ? (bits == 16 || bits == 32 || bits == 64) && layout.colors < 4
                : format <= SAMPLEFORMAT_VOID && bits >= 1 && (bits <= 32 || (bits == 64 && isPlain));
    if (!known || layout.channels < layout.colors)
        throw unsupported("TIFF with " + std::to_string(layout.channels) + " samples of " +
                          std::to_string(bits) + " bits in format " + std::to_string(format));

    const std::vector<int> color = readAlpha(tiff, extrasAreUnnamed, header);
    const bool isWideInteger = !isFloat && bits > 16;
    const bool isData =
        options.asData() || layout.type == SampleType::Signed ||
        (header.model == ColorModel::Gray && (isWideInteger || std::ssize(color) < layout.channels));
    bands = chooseBands(header, isData ? std::vector<int>() : color, layout.channels, options);
    isDirect = header.isData || (isPlain && (isWideInteger || bits == 64));
    header.sampleDepth = ownDepth(layout);
    header.depth = isDirect ? *header.sampleDepth : layout.depth();
    header.isIndexed = photometric == PHOTOMETRIC_PALETTE;
    header.metadata.bands = bands;
    if (header.isData) {
        header.declaredRange = rangeOfBits(bits, header.depth);
        header.isInverted = layout.inverted;
        const char* names = isLab                              ? "Lab"
                            : header.model == ColorModel::Cmyk ? "CMYK"
                            : layout.colors == 3               ? "RGB"
                                                               : "";
        for (std::size_t i = 0; i < bands.size(); ++i)
            if (std::size_t(bands[i]) < std::strlen(names))
                header.channelNames[i] = names[bands[i]];
        return;
    }

    header.holdsNumbers = isFloat && layout.channels == 1 && !layout.inverted;
    header.metadata.declaresColor = layout.inverted;
    header.isConverted =
        isLab || (isFloat && layout.inverted) || (!isDirect && (isWideInteger || bits == 64));
    if (isDirect || header.holdsNumbers)
        header.channels = int(bands.size());
    if (photometric == PHOTOMETRIC_PALETTE)
        readPalette(tiff);
    else if (!isLab)
        header.storedWhite = storedWhiteOf(bits, header.depth);
    if (header.storedWhite != 0)
        scale_ = texel::traitsOf(header.depth).white / header.storedWhite;
}

/// Gives the bands of the colour and of any alpha.
std::vector<int> TiffSamples::readAlpha(const TiffHandle& tiff, bool extrasAreUnnamed, Header& header) {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    const int extras = layout.channels - layout.colors;
    const int named = std::min<int>(count, extras);
    const auto* kind =
        std::find_if(kinds, kinds + named, [](int each) { return each != EXTRASAMPLE_UNSPECIFIED; });
    const bool isNamed = kind != kinds + named;
    // Many programs write alpha without a word about it. Samples called unspecified are bands of data.
    layout.alpha = header.hasAlpha = isNamed || (extras == 1 && (extrasAreUnnamed || count == 0));
    header.premultiplied = isNamed && *kind == EXTRASAMPLE_ASSOCALPHA;
    std::vector<int> color(layout.colors);
    std::iota(color.begin(), color.end(), 0);
    if (layout.alpha)
        color.push_back(layout.colors + (isNamed ? int(kind - kinds) : 0));
    return color;
}

void TiffSamples::readPalette(const TiffHandle& tiff) {
    std::array<const std::uint16_t*, 3> map{};
    if (layout.bits > 16 || layout.type != SampleType::Unsigned ||
        !TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]))
        throw Damaged("its palette is missing");
    const int size = 1 << layout.bits;
    // Old programs wrote 8-bit values into the 16-bit map.
    const bool shallow = std::ranges::all_of(
        map, [&](auto* values) { return *std::max_element(values, values + size) < 256; });
    // Writers widen 8-bit colours by 256 or by 257; the high byte undoes both.
    const int shift = layout.bits > 8 || shallow ? 0 : 8, scale = layout.bits > 8 && shallow ? 257 : 1;
    // Indices reach the palette widened like any sample.
    const int widest = layout.bits > 8 ? 65535 : 255;
    palette.resize(widest + 1);
    for (int widened = 0; widened <= widest; ++widened)
        for (int c = 0; c < 3; ++c)
            palette[widened][c] =
                (map[c][(std::int64_t{widened} * (size - 1) + widest / 2) / widest] >> shift) * scale;
}

void TiffSamples::copyBand(const std::uint8_t* stored, int first, int step, int count, texel::Image& image,
                           texel::Point at, int channel) const {
    const texel::Format& format = image.format();
    const std::size_t bytes = bytesPerSample(format.depth);
    std::byte* out = image.row(at.y) + std::size_t(at.x) * format.pixelBytes() + channel * bytes;
    const std::uint64_t sign = layout.type == SampleType::Signed ? std::uint64_t{1} << (layout.bits - 1) : 0;
    for (std::size_t index = first; count > 0; --count, index += step, out += format.pixelBytes()) {
        std::uint64_t value = 0;
        if (layout.bits % 8 == 0)
            std::memcpy(&value, stored + index * (layout.bits / 8), layout.bits / 8);
        else
            value = packedValue(stored, index, layout.bits);
        value = scale_ == 1 ? (value ^ sign) - sign : std::uint64_t(std::llround(double(value) * scale_));
        std::memcpy(out, &value, bytes);
    }
}

} // namespace texelview::io
