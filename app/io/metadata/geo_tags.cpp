#include "io/metadata/geo_tags.h"

#include <cmath>
#include <cstring>

namespace texelview::io {

std::optional<double> noDataIn(const Metadata& metadata, texel::Depth depth) {
    const auto tag = std::ranges::find(metadata.geoTags, GdalNoData, &TiffTag::number);
    bool isNumber = false;
    double number =
        tag == metadata.geoTags.end() ? 0 : QByteArray(tag->value.constData()).trimmed().toDouble(&isNumber);
    // The lowest float is the usual choice, and is often written with too few digits to name it.
    constexpr double largest = std::numeric_limits<float>::max();
    if (depth == texel::Depth::F32)
        number =
            std::abs(std::abs(number) / largest - 1) < 1e-5 ? std::copysign(largest, number) : float(number);
    return isNumber && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

bool dropGeoreferencing(Metadata& metadata) {
    return std::erase_if(metadata.geoTags, [](const TiffTag& tag) { return tag.number < GdalMetadata; }) > 0;
}

bool dropValueTags(Metadata& metadata) {
    return std::erase_if(metadata.geoTags, [](const TiffTag& tag) { return tag.number >= GdalMetadata; }) > 0;
}

void shiftGeoreferencing(Metadata& metadata, texel::Point corner) {
    constexpr int doubleType = 12;
    for (auto& [number, type, value] : metadata.geoTags) {
        if (type != doubleType)
            continue;
        std::vector<double> v(value.size() / sizeof(double));
        std::memcpy(v.data(), value.constData(), v.size() * sizeof(double));
        // Each tie point is a column, a row, a height, and where that lies.
        for (std::size_t i = 0; number == TiePoints && i + 6 <= v.size(); i += 6) {
            v[i] -= corner.x;
            v[i + 1] -= corner.y;
        }
        for (std::size_t i = 0; number == Transformation && v.size() == 16 && i < 12; i += 4)
            v[i + 3] += v[i] * corner.x + v[i + 1] * corner.y;
        std::memcpy(value.data(), v.data(), v.size() * sizeof(double));
    }
}

} // namespace texelview::io
