#pragma once

#include "core/pairs/scores.h"
#include "model/compare/comparison.h"

namespace texelview {

/// The figures, and the maps, of every candidate in the grid.
class Scoreboard : public Activity {
    Q_OBJECT

public:
    Scoreboard(const ImageSet& images, const ViewModel& viewModel, const Comparison& comparison,
               const EngineHost& engines, Notifier& notifier);

    /// The page of the candidates that holds the image being edited.
    std::vector<ImageVersion> page() const;
    void setMeasuring(bool wanted);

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
    void update();

    const ImageSet& images_;
    const ViewModel& viewModel_;
    const Comparison& comparison_;
    const EngineHost& engines_;
    bool isMeasuring_ = true;
    std::array<Comparer, largestGrid - 1> comparers_;
    int used_ = 0;
};

} // namespace texelview
