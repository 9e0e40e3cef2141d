#include "core/ranking/table_run.h"
#include "core/ranking/film_pairs.h"
#include <QScopeGuard>

#include <texel/parallel.h>

namespace texelview {

using namespace texel;

namespace {

auto keyOf(const PairResult& pair) {
    return std::tuple(pair.sides[0].path, pair.sides[1].path, pair.sides[1].part.frame);
}

} // namespace

void KnownPairs::recall(PairResult& pair, const Revisions& now) {
    const std::scoped_lock lock(mutex_);
    for (auto [each, end] = known_.equal_range(keyOf(pair)); each != end; ++each)
        if (const auto& [result, revisions] = each->second; revisions == now && result.sides == pair.sides)
            pair = result;
}

void KnownPairs::keep(const PairResult& pair, const Revisions& revisions) {
    const std::scoped_lock lock(mutex_);
    // A slider leaves a result behind at every stop.
    if (known_.count(keyOf(pair)) > 2 * std::size_t{largestGrid})
        known_.erase(known_.lower_bound(keyOf(pair)));
    known_.emplace(keyOf(pair), std::pair(pair, revisions));
}

TableRun::TableRun(std::vector<Row> rows, MeasureSettings settings, const Engine& engine,
                   std::shared_ptr<KnownPairs> known, PartChoices parts)
    : rows_(std::move(rows)), settings_(std::move(settings)), engine_(engine),
      team_(std::max(usableCores() / 2, 1), {settings_, engine_}), known_(std::move(known)),
      parts_(std::move(parts)) {}

void TableRun::advance(const std::atomic<bool>& isPaused, const std::stop_token& stop,
                       const std::function<void(int, Row)>& report) {
    settings_.files.read.stop = stop;
    if (stretches_.empty() && hasRowsLeft() && !rows_[0].empty() && rows_[0][0].isOfFilms)
        divideFilms();
    parallelFor(int(stretches_.empty() ? team_.size() : stretches_.size()), [&](int member, int) {
        while (!isPaused && !stop.stop_requested()) {
            const std::optional<int> place = nextFor(member);
            if (!place)
                return;
            const auto count = qScopeGuard([this] { ++done_; });
            measure(rows_[*place], team_[member]);
            report(*place, std::move(rows_[*place]));
        }
    });
}

void TableRun::divideFilms() {
    std::vector<const PairResult*> frames;
    for (const Row& row : rows_)
        for (const PairResult& pair : row)
            frames.push_back(&pair);
    // Every candidate has a decoder in each stretch, and so takes the share of another film.
    const int share = int(rows_[0].size() + 1) / 2;
    std::vector<int> starts = stretchesOf(frames, engine_, share).starts;
    starts.resize(std::min(starts.size(), team_.size()));
    starts.push_back(int(rows_.size()) + 1);
    for (std::size_t i = 0; i + 1 < starts.size(); ++i)
        stretches_.emplace_back(starts[i] - 1, std::min(starts[i + 1] - 1, int(rows_.size())));
}

std::optional<int> TableRun::nextFor(int member) {
    const int place = stretches_.empty() ? next_++ : stretches_[member].first++;
    return place < (stretches_.empty() ? int(rows_.size()) : stretches_[member].second) ? std::optional(place)
                                                                                        : std::nullopt;
}

void TableRun::measure(Row& row, PairMeasurer& measurer) {
    std::vector<PairResult*> all;
    std::vector<std::pair<PairResult*, KnownPairs::Revisions>> unknown;
    for (PairResult& pair : row) {
        const KnownPairs::Revisions now{pair.sides[0].open()->revision(), pair.sides[1].open()->revision()};
        known_->recall(pair, now);
        all.push_back(&pair);
        if (pair.isPending())
            unknown.emplace_back(&pair, now);
    }
    measurer.measureRow(all);
    for (const auto& [pair, revisions] : unknown) {
        measurer.lookPastIdenticalPart(*pair, parts_);
        known_->keep(*pair, revisions);
    }
}

} // namespace texelview
