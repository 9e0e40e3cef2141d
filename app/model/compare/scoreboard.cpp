#include "model/compare/scoreboard.h"

#include "base/connections.h"
#include "io/recipes/step_text.h"

namespace texelview {

using namespace texel;

Scoreboard::Scoreboard(const ImageSet& images, const ViewModel& viewModel, const Comparison& comparison,
                       const EngineHost& engines, Notifier& notifier)
    : images_(images), viewModel_(viewModel), comparison_(comparison), engines_(engines),
      notifier_(notifier) {
    connectAll(this, &Scoreboard::update, images, &ImageSet::listChanged, &ImageSet::currentChanged,
               &ImageSet::sidesChanged, &ImageSet::resultChanged);
    connect(&viewModel, &ViewModel::changed, this, &Scoreboard::update);
    connect(&engines, &EngineHost::changed, this, &Scoreboard::update);
}

std::vector<ImageVersion> Scoreboard::page() const {
    const std::vector<ImageVersion> all = images_.candidates();
    constexpr int most = largestGrid - 1;
    const int place = int(std::ranges::find(all, images_.current(), &ImageVersion::document) - all.begin());
    const int first = place < std::ssize(all) ? place / most * most : 0;
    return {all.begin() + first, all.begin() + std::min(first + most, int(all.size()))};
}

void Scoreboard::setMeasuring(bool wanted) {
    if (std::exchange(isMeasuring_, wanted) != wanted)
        update();
}

bool Scoreboard::isBusy() const {
    return std::ranges::any_of(
        entries_, [](const auto& entry) { return entry->matcher.isBusy() || entry->comparer.isBusy(); });
}

void Scoreboard::update() {
    const ViewState& view = viewModel_.state();
    const std::vector<ImageVersion> shown =
        view.mode == ViewMode::Grid ? page() : std::vector<ImageVersion>();
    used_ = int(shown.size());
    while (std::ssize(entries_) < used_) {
        const Entry& entry = *entries_.emplace_back(std::make_unique<Entry>());
        connect(&entry.matcher, &Matcher::changed, this, [this] {
            update();
            emit changed();
        });
        connectAll(this, &Scoreboard::changed, entry.comparer, &Comparer::mapChanged, &Comparer::becameIdle);
        connect(&entry.matcher, &Matcher::failed, &notifier_, &Notifier::handle);
        connect(&entry.comparer, &Comparer::failed, &notifier_, &Notifier::handle);
    }
    for (int i = 0; i < std::ssize(entries_); ++i) {
        auto& [matcher, comparer] = *entries_[i];
        Matching matching = view.matching;
        if (i < used_)
            matching.within = images_.partSpannedWith(shown[i]);
        matcher.update(i < used_
                           ? Comparer::Pair{engines_.engine(), images_.side(0).surfaceOn(engines_.engine()),
                                            shown[i].surfaceOn(engines_.engine())}
                           : Comparer::Pair{},
                       matching);
        const std::optional<Rect> region = sharedRegion(matcher.matched().region, view.region);
        comparer.update(matcher.pair(), region, headlineMetrics(comparison_.metrics()),
                        isMeasuring_ && !(region && region->empty()),
                        view.gridShowsMaps ? std::optional(Comparer::MapRequest{view.map, view.gain})
                                           : std::nullopt);
    }
}

std::vector<Scoreboard::Result> Scoreboard::results() const {
    std::vector<Result> results(used_);
    std::vector<Scores*> rivals;
    for (int i = 0; i < used_; ++i) {
        const auto& [matcher, comparer] = *entries_[i];
        const Comparer::Pair& pair = comparer.pair();
        results[i] = {scoresOf(comparer.measures(), comparer.metrics()), matcher.problem(), comparer.map(),
                      matcher.matched().shift.value_or(Point{})};
        if (pair.a && pair.b && !pair.isComparable())
            results[i].problem = pair.a.size() != pair.b.size()
                                     ? tr("Another size: %1").arg(io::text(pair.b.size()))
                                     : tr("Other channels");
        rivals.push_back(&results[i].scores);
    }
    // The mark would wander while the figures come in.
    if (!isBusy())
        markBest(rivals);
    return results;
}

} // namespace texelview
