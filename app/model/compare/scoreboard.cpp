#include "model/compare/scoreboard.h"

#include "base/messages.h"

namespace texelview {

using namespace texel;

Scoreboard::Scoreboard(const ImageSet& images, const ViewModel& viewModel, const Comparison& comparison,
                       const EngineHost& engines, Notifier& notifier)
    : images_(images), viewModel_(viewModel), comparison_(comparison), engines_(engines) {
    for (const Comparer& comparer : comparers_) {
        include({&comparer});
        connectAll(this, &Scoreboard::changed, comparer, &Comparer::pairChanged, &Comparer::mapChanged,
                   &Activity::ended);
        connect(&comparer, &Comparer::failed, &notifier, &Notifier::handle);
    }
    connectAll(this, &Scoreboard::update, images, &ImageSet::listChanged, &ImageSet::currentChanged,
               &ImageSet::sidesChanged, &ImageSet::resultChanged);
    connect(&viewModel, &ViewModel::changed, this, &Scoreboard::update);
    connect(&engines, &EngineHost::changed, this, &Scoreboard::update);
}

std::vector<ImageVersion> Scoreboard::page() const {
    const std::vector<ImageVersion> all = images_.candidates();
    constexpr int most = largestGrid - 1;
    const int place = int(std::ranges::find(all, ImageVersion{images_.current()}) - all.begin());
    const int first = place < std::ssize(all) ? place / most * most : 0;
    return {all.begin() + first, all.begin() + std::min(first + most, int(all.size()))};
}

void Scoreboard::setMeasuring(bool wanted) {
    if (wanted == isMeasuring_)
        return;
    isMeasuring_ = wanted;
    update();
}

void Scoreboard::update() {
    const ViewState& view = viewModel_.state();
    const std::vector<ImageVersion> shown =
        view.mode == ViewMode::Grid ? page() : std::vector<ImageVersion>();
    used_ = int(shown.size());
    const std::optional<Engine>& engine = engines_.engine();
    const auto map =
        view.gridShowsMaps ? std::optional(Comparer::MapRequest{view.map, view.gain}) : std::nullopt;
    const Comparer::Wishes wishes{view.matching, images_.canvas(),
                                  view.region,   headlineMetrics(comparison_.metrics()),
                                  isMeasuring_,  map};
    for (int i = 0; i < used_; ++i)
        comparers_[i].update(engine, {images_.side(0).subjectOn(engine), shown[i].subjectOn(engine)}, wishes);
    for (Comparer& unused : std::span(comparers_).subspan(used_))
        if (unused.sides().engine)
            unused.update({}, {}, {});
}

std::vector<Scoreboard::Result> Scoreboard::results() const {
    std::vector<Result> results(used_);
    std::vector<Scores*> rivals;
    for (int i = 0; i < used_; ++i) {
        const Comparer& comparer = comparers_[i];
        const FramePair* pair = comparer.pair().get();
        const QString mismatch = pair ? capitalized(pair->briefMismatch()) : QString();
        results[i] = {scoresOf(comparer.measures(), comparer.metrics()),
                      mismatch.isEmpty() ? comparer.whyNotMeasured() : mismatch, comparer.map(),
                      pair ? pair->pixels().shift().value_or(Point{}) : Point{}};
        rivals.push_back(&results[i].scores);
    }
    // The mark would wander while the figures come in.
    if (!isRunning())
        markBest(rivals);
    return results;
}

} // namespace texelview
