#pragma once

#include <texel/metrics.h>

#include <QStringList>

namespace texelview {

using MetricList = std::vector<const texel::MetricInfo*>;

/// The standard metrics and these, once each and in the catalog's order.
MetricList withStandardMetrics(const MetricList& more = {});
/// Keys with commas between them, or "all".
MetricList parseMetrics(const QString& text);
/// Indexed by MapKind.
std::span<const std::string_view> mapNames();
/// What the start of a map's colour scale stands for.
double lowestInMap(texel::MapKind kind, double gain);

/// Every figure for a pair of images.
struct Measures {
    texel::PixelErrors errors;
    /// A value is empty where the images are too small for it.
    std::vector<std::pair<const texel::MetricInfo*, std::optional<double>>> values;
    std::int64_t pixels = 0;

    std::optional<double> operator[](std::string_view key) const;
};

Measures measureAll(const texel::Engine& engine, const texel::Surface& a, const texel::Surface& b,
                    const MetricList& metrics, const texel::MeasureOptions& options = {});

/// For people to read.
QString labelOf(const texel::MetricInfo& metric);
/// Labels and values.
using Figures = QList<std::pair<QString, QString>>;
Figures figuresOf(const Measures& measures);

/// What someone who reads the figures must also know.
QStringList caveatsOf(const Measures& measures);

QString regionNote(texel::Rect region);

} // namespace texelview
