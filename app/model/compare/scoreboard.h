#pragma once

#include "model/compare/comparison.h"
#include "model/compare/scores.h"

#include <QObject>
#include <QString>

namespace texelview {

/// The figures, and the maps, of every candidate in the grid.
class Scoreboard : public QObject {
    Q_OBJECT

public:
    Scoreboard(const ImageSet& images, const ViewModel& viewModel, const Comparison& comparison,
               const EngineHost& engines, Notifier& notifier);

    /// The page of the candidates that holds the image being edited.
    std::vector<ImageVersion> page() const;
    void setMeasuring(bool wanted);
    bool isBusy() const;

    struct Result {
        /// Without values while they are on their way.
        Scores scores;
        /// Why there will be none.
        QString problem;
        DisplayImage map;
        texel::Point shift;
    };
    /// For each of the page; none outside the grid.
    std::vector<Result> results() const;

signals:
    void changed();

private:
    struct Entry {
        Matcher matcher;
        Comparer comparer;
    };

    void update();

    const ImageSet& images_;
    const ViewModel& viewModel_;
    const Comparison& comparison_;
    const EngineHost& engines_;
    Notifier& notifier_;
    bool isMeasuring_ = true;
    /// Those past the page stay, idle, as ending one would wait for its work.
    std::vector<std::unique_ptr<Entry>> entries_;
    int used_ = 0;
};

} // namespace texelview
