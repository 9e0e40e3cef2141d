#pragma once

#include "core/pairs/measures.h"

namespace texelview {

constexpr std::size_t mostInsets = 6;
constexpr texel::Interval figureWidthRange{64, 16384};

/// How a comparison is set as a figure.
struct FigureChoices {
    /// In the reference's pixels.
    std::vector<texel::Rect> insets;
    int width = 1800;
    QColor background = Qt::white;
    /// Empty for the usual ones.
    std::optional<MetricList> metrics;
    /// For a reference that is the original of an image with steps, whose own label is its result's.
    QString referenceLabel;
    /// Under each pane, its errors against the reference.
    bool showsMaps = false;

    bool operator==(const FigureChoices&) const = default;
};

} // namespace texelview
