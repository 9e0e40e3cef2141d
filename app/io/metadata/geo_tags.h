#pragma once

#include "io/metadata/sieve.h"
#include <QTransform>

// GeoTIFF's tags, which place the pixels on the earth, and GDAL's two about their values.
namespace texelview::io {

enum GeoTag {
    PixelScale = 33550,
    TiePoints = 33922,
    Transformation = 34264,
    GeoKeys = 34735,
    GeoNumbers = 34736,
    GeoText = 34737,
    GdalMetadata = 42112,
    GdalNoData = 42113
};

inline constexpr std::array geoTagNumbers{PixelScale, TiePoints, Transformation, GeoKeys,
                                          GeoNumbers, GeoText,   GdalMetadata,   GdalNoData};

/// As a sample of that type holds it; empty if there is none that is finite.
std::optional<double> noDataIn(const Metadata& metadata, texel::Depth depth);

/// Each is true if there was something to drop.
bool dropGeoreferencing(Metadata& metadata);
bool dropValueTags(Metadata& metadata, bool alsoNoData);

/// Has GDAL's tag say the format's no-data value, if it has one or the tag says another.
void declareNoData(Metadata& metadata, const texel::Format& format);
/// Keeps GDAL's items for the bands that are written, under their new numbers. Its statistics go once the
/// values have changed.
void renumberBands(Metadata& metadata, const std::vector<int>& bands);

/// For pixels that lie at `toSource` of the old ones. False if the tags cannot say that.
bool moveGeoreferencing(Metadata& metadata, const QTransform& toSource);

std::vector<TiffTag> siftedGeoTags(const std::vector<TiffTag>& tags, Sieve& sieve);

} // namespace texelview::io
