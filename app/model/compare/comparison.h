#pragma once

#include "model/compare/probe.h"
#include "model/compare/summaries.h"
#include "model/document/view_model.h"
#include "model/host/notifier.h"

namespace texelview {

/// A against B. It runs while its figures, or their images, are on their way. It keeps the comparer and the
/// probe on the images and the marks as they are now.
class Comparison : public Activity {
    Q_OBJECT

public:
    Comparison(ImageSet& images, ViewModel& viewModel, const EngineHost& engines, Notifier& notifier);

    Comparer& comparer() { return comparer_; }
    const Comparer& comparer() const { return comparer_; }
    const Probe& probe() const { return probe_; }
    Summaries& summaries() { return summaries_; }

    /// While images play, it finds only the first metric.
    void setMeasuring(bool wanted, bool isPlaying = false);
    /// One that is neither A nor B is read in B's place.
    void setUnderCursor(const ImageVersion& image);
    /// Without a document unless it is such a one.
    ImageVersion thirdUnderCursor() const;
    /// In a mosaic the pointer is in a tile, from 0 to 1 across it; without a place, it is in the frame.
    void pointIntoTile(const Sides& tile, std::optional<QPointF> place);
    /// Those that are live for A and B.
    const MetricList& metrics() const { return comparer_.metrics(); }
    /// B's, while it is aligned. The last one holds until the next is found.
    texel::Point shift() const { return shift_.value_or(texel::Point{}); }
    const QString& whyNotComparable() const { return comparer_.whyNotComparable(); }
    /// See Document.
    QString misfit() const { return hasPair() ? images_.side(1).document->misfit() : QString(); }
    /// What belongs beside the measures, or why there are none.
    QString remarks() const;
    /// Before any resizing.
    bool sizesDiffer() const;
    bool hasPair() const { return images_.hasPair(); }
    /// A program may change A or B at any time.
    bool isLive() const;
    bool keepsChanging() const { return isLive() || (measuring_ && isPlaying_); }
    /// Goes to the next NaN of that source, or to an infinity if it has none.
    void findNonFinite(const Source& source);

signals:
    /// The measures, the summaries, or why there are none.
    void figuresChanged();

private:
    void update();
    /// For readouts, which show B's own values.
    Sides unmasked() const;
    void keepMarksWithin(texel::Size size);
    void updateProbe();
    void jumpTo(texel::Difference difference, int rank, int count);
    void showPixel(texel::Point position, texel::Size size);

    ImageSet& images_;
    ViewModel& viewModel_;
    const EngineHost& engines_;
    Notifier& notifier_;
    Comparer comparer_;
    Probe probe_;
    Summaries summaries_;
    bool measuring_ = false;
    bool isPlaying_ = false;
    ImageVersion underCursor_;
    Sides tile_;
    std::optional<QPointF> inTile_;
    std::optional<texel::Point> shift_;
};

} // namespace texelview
