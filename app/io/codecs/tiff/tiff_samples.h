#pragma once

#include "io/codecs/decoder.h"
#include "io/codecs/tiff/tiff_handle.h"
#include "io/support/samples.h"

namespace texelview::io {

/// libtiff can give these as RGB.
bool isJpegYCbCr(const TiffHandle& tiff);

/// What the samples of a page are, and which of them are read.
struct TiffSamples {
    TiffSamples() = default;
    /// Also fills in what the header says of them.
    TiffSamples(const TiffHandle& tiff, bool extrasAreUnnamed, const ReadOptions& options, Header& header);

    /// For an image that takes the bands as they are: one band's samples, `step` apart in a stored row from
    /// `first` on, to one of its channels.
    void copyBand(const std::uint8_t* stored, int first, int step, int count, texel::Image& image,
                  texel::Point at, int channel) const;

    SampleLayout layout;
    /// In the order of the image's channels; for CMYK, alpha is the fifth.
    std::vector<int> bands;
    std::vector<std::array<std::uint16_t, 3>> palette;
    bool needsLibtiffColor = false;
    bool isLab = false;
    /// The image takes the bands as they are, in place of RGBA.
    bool isDirect = false;

private:
    std::vector<int> readAlpha(const TiffHandle& tiff, bool extrasAreUnnamed, Header& header);
    void readPalette(const TiffHandle& tiff);

    /// Takes colour of an odd number of bits to its type's range.
    double scale_ = 1;
};

} // namespace texelview::io
