#pragma once

#include "core/pairs/scores.h"

namespace texelview {

/// Scores as text for other programs. Names stay text in each.
struct ScoreTable {
    struct Row {
        /// One for each of the table's headings.
        QStringList names;
        Scores scores;
        QString remarks;
    };

    QStringList headings;
    MetricList metrics;
    std::vector<Row> rows;

    /// With every digit.
    QString toCsv() const;
    /// These two round as the window does, and set the best in bold.
    QString toMarkdown() const;
    /// It needs the booktabs package. Remarks follow it as comments.
    QString toLatex() const;
};

} // namespace texelview
