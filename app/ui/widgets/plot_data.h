#pragma once

#include <texel/statistics.h>

#include <QColor>
#include <QString>

namespace texelview {

/// Curves of two images over one axis, in true values.
struct PlotData {
    struct Series {
        QString name;
        /// A's are filled, and B's are lines.
        int side = 0;
        QColor color;
        /// One for each place. What is not finite leaves a gap.
        std::vector<double> values;

        bool operator==(const Series&) const = default;
    };

    /// For the CSV's heading.
    QString xName;
    texel::ValueAxis x;
    std::vector<double> places;
    std::vector<Series> series;
    /// The values are counts in bins: they start at 0, and are drawn as steps.
    bool areCounts = false;
    /// As frames are, so that no tick lies between two.
    bool placesAreWhole = false;

    /// One that holds the values. The end bins of counts, where clipped pixels gather, do not set the scale.
    texel::ValueAxis yAxis(bool isLogarithmic) const;
    QString toCsv() const;
    bool operator==(const PlotData&) const = default;
};

/// About so many round values within the axis.
std::vector<double> ticksOf(const texel::ValueAxis& axis, int count);

/// In few characters, and with as many digits as tell it from the next tick.
QString tickText(double value);

} // namespace texelview
