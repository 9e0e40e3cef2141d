#pragma once

#include "io/image_file.h"

#include <texel/metrics.h>

#include <QJsonObject>
#include <QStringList>
#include <map>

namespace texelview {

using MetricList = std::vector<const texel::MetricInfo*>;

/// The standard metrics and these, once each and in the catalog's order.
MetricList withStandardMetrics(const MetricList& more = {});
/// Keys with commas between them, or "all".
MetricList parseMetrics(const QString& text);

/// The metrics that the user has switched on or off.
using MetricChoices = std::map<const texel::MetricInfo*, bool>;
/// Those that the window measures.
MetricList liveMetrics(const MetricChoices& choices, bool areFloats);
/// Those that are worth the room under a picture.
MetricList headlineMetrics(const MetricList& metrics);
/// Indexed by MapKind.
std::span<const std::string_view> mapNames();
/// What the ends of a map's colour scale stand for.
texel::Interval rangeOfMap(texel::MapKind kind, double gain);

/// Every figure for a pair of images.
struct Measures {
    texel::PixelErrors errors;
    /// A value is empty where the images are too small for it.
    std::vector<std::pair<const texel::MetricInfo*, std::optional<double>>> values;
    std::int64_t pixels = 0;
    /// One of the pixels that PixelErrors::nonFinitePixels counts.
    texel::Point nonFiniteAt;
    /// "layer diffuse" or the like, where the files hold more than was measured.
    QString scope;

    std::optional<double> operator[](std::string_view key) const;
};

/// See Matched::asStored.
Measures measureAll(const texel::Engine& engine, const texel::Surface& a, const texel::Surface& b,
                    const MetricList& metrics, const texel::MeasureOptions& options = {},
                    const std::array<texel::Surface, 2>& asStored = {});

/// The measures of several sets of channels of one picture as one; each comes with its count of channels.
Measures pooled(const std::vector<std::pair<Measures, int>>& parts, std::int64_t differingPixels);

/// For Measures::scope.
QString scopeOf(const io::FileInfo& a, int frameOfA, const io::FileInfo& b, int frameOfB);

/// Each metric by its key, null where it has no finite value.
QJsonObject jsonOf(const Measures& measures);
/// "identical", and where.
QString identicalText(const Measures& measures);

/// For people to read.
QString labelOf(const texel::MetricInfo& metric);
/// With its unit.
QString numberOf(const texel::MetricInfo& metric, double value);
/// What it means, and which way is better.
QString explanationOf(const texel::MetricInfo& metric);
/// Labels and values.
using Figures = QList<std::pair<QString, QString>>;
Figures figuresOf(const Measures& measures);

/// What someone who reads the figures must also know.
QStringList caveatsOf(const Measures& measures);

QString regionNote(texel::Rect region);

} // namespace texelview
