#pragma once

#include "model/compare/comparison.h"
#include <QElapsedTimer>

namespace texelview {

/// The figures of A against B after each update, while either of them is live.
class Convergence : public QObject {
    Q_OBJECT

public:
    struct Sample {
        /// Since the first.
        double seconds;
        PairMeasures measures;
    };

    Convergence(const ImageSet& images, const Comparison& comparison);

    /// A long run is thinned out evenly, and always ends on its latest.
    const std::vector<Sample>& samples() const { return samples_; }
    void clear();

signals:
    void changed();

private:
    void record();

    const ImageSet& images_;
    const Comparison& comparison_;
    QElapsedTimer clock_;
    std::vector<Sample> samples_;
    /// Samples that are closer together than this replace each other.
    double leastGap_ = 0;
    std::optional<texel::Rect> region_;
    std::array<Revision, 2> lastSeen_;
};

} // namespace texelview
