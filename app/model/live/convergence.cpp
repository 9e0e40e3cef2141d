#include "model/live/convergence.h"

namespace texelview {

Convergence::Convergence(const ImageSet& images, const Comparison& comparison)
    : images_(images), comparison_(comparison) {
    connect(&comparison.comparer(), &Comparer::measuresChanged, this, &Convergence::record);
    connect(&images, &ImageSet::sidesChanged, this, &Convergence::clear);
    connect(&images, &ImageSet::stepsChanged, this, &Convergence::clear);
}

void Convergence::clear() {
    samples_.clear();
    leastGap_ = 0;
    lastSeen_ = {};
    emit changed();
}

void Convergence::record() {
    constexpr std::size_t mostSamples = 1000;
    const std::optional<PairMeasures>& measures = comparison_.comparer().measures();
    if (!measures || !comparison_.isLive())
        return;
    if (comparison_.comparer().region() != region_)
        clear();
    region_ = comparison_.comparer().region();
    const std::array stamps{images_.side(0).document->image().revision,
                            images_.side(1).document->image().revision};
    if (samples_.empty())
        clock_.start();
    const bool isCrowded =
        samples_.size() > 1 && samples_.back().seconds - samples_.end()[-2].seconds < leastGap_;
    if (stamps == lastSeen_ || isCrowded)
        samples_.pop_back();
    lastSeen_ = stamps;
    samples_.push_back({double(clock_.nsecsElapsed()) / 1e9, *measures});
    if (samples_.size() > mostSamples) {
        for (std::size_t i = 1; i <= mostSamples / 2; ++i)
            samples_[i] = samples_[2 * i];
        samples_.resize(mostSamples / 2 + 1);
        leastGap_ = samples_.back().seconds / double(samples_.size());
    }
    emit changed();
}

} // namespace texelview
