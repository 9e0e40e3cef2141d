#pragma once

#include "core/sources/source.h"
#include "io/image_file.h"

#include <QJsonObject>

namespace texelview {

using texel::MetricList;
using texel::withStandardMetrics;

/// Keys that the user has typed, with commas between them. "all" are those that need no Python.
MetricList parseMetrics(const QString& text);

/// The metrics that the user has switched on or off.
using MetricChoices = std::map<const texel::MetricInfo*, bool>;
/// Those that the window measures.
MetricList liveMetrics(const MetricChoices& choices, const Frame& first, const Frame& second);
/// Those that are worth the room under a picture.
MetricList headlineMetrics(const MetricList& metrics);
/// Indexed by MapKind.
std::span<const std::string_view> mapNames();
/// What the ends of a map's colour scale stand for.
texel::Interval rangeOfMap(texel::MapKind kind, double gain);

/// A pair's figures, and how they came about.
struct PairMeasures : texel::Measures {
    /// "layer diffuse" or the like, where the files hold more than was measured.
    QString scope;
    /// Of files with several, those that were measured.
    QString layer;
    std::optional<int> frame;
    std::optional<texel::Point> shift;
    bool areData = false;
    /// The bands or the stored values that differ most, if those are not what was read first.
    std::optional<io::Part> worstPart;
    /// Sentences on what is left unread, and how the two were lined up.
    QStringList notes;

    /// They leave out data that only B lacks.
    bool hasGaps() const { return areData && errors.nonFinitePixels > 0; }
};

/// Each metric by its key, null where it has no finite value.
QJsonObject jsonOf(const PairMeasures& measures);
/// "identical", and where.
QString identicalText(const PairMeasures& measures);

/// For people to read.
QString labelOf(const texel::MetricInfo& metric);
/// With its unit.
QString numberOf(const texel::MetricInfo& metric, double value);
/// What it means, and which way is better.
QString explanationOf(const texel::MetricInfo& metric);
/// Labels and values.
using Figures = QList<std::pair<QString, QString>>;
Figures figuresOf(const PairMeasures& measures);

/// Of the metrics that Python could not compute.
QStringList failuresOf(const PairMeasures& measures);
/// What someone who reads the figures must also know.
QStringList caveatsOf(const PairMeasures& measures);

/// None for two pictures.
QStringList rangeNote(const PairMeasures& measures);
QString regionNote(texel::Rect region);
/// None without a mask.
QStringList maskNote(const Path& mask);

} // namespace texelview
