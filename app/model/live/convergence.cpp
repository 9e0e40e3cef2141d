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
    const std::optional<Measures>& measures = comparison_.comparer().measures();
    if (!measures || !comparison_.isLive())
        return;
    if (std::exchange(region_, comparison_.region()) != comparison_.region())
        clear();
    const std::array stamps{images_.side(0).document->image().stamp, images_.side(1).document->image().stamp};
    if (samples_.empty())
        clock_.start();
    const bool isCrowded =
        samples_.size() > 1 && samples_.back().seconds - samples_.end()[-2].seconds < leastGap_;
    if (std::exchange(lastSeen_, stamps) == stamps || isCrowded)
        samples_.pop_back();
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
