#pragma once

#include "model/compare/probe.h"
#include "model/session/notifier.h"
#include "model/view/view_model.h"

namespace texelview {

/// A against B. It keeps the comparer and the probe on the images and the marks as they are now.
class Comparison : public QObject {
    Q_OBJECT

public:
    Comparison(ImageSet& images, ViewModel& viewModel, const EngineHost& engines, Notifier& notifier);

    Comparer& comparer() { return comparer_; }
    const Comparer& comparer() const { return comparer_; }
    const Probe& probe() const { return probe_; }

    void setMeasuring(bool wanted);
    /// Empty when A and B are the same size, or not known yet.
    QString whyNotComparable() const;
    void resizeBToMatchA();
    /// Its figures, or the images that they need, are on their way.
    bool isBusy() const;

signals:
    /// The measures, the histograms, or why there are none.
    void figuresChanged();

private:
    void update();
    void keepMarksWithin(texel::Size size);
    void updateProbe();
    void jumpTo(texel::Difference difference, int rank, int count);

    ImageSet& images_;
    ViewModel& viewModel_;
    const EngineHost& engines_;
    Notifier& notifier_;
    Comparer comparer_;
    Probe probe_;
    bool measuring_ = false;
};

} // namespace texelview
