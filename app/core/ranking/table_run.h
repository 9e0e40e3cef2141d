#pragma once

#include "core/ranking/pair_measurer.h"

#include <atomic>

namespace texelview {

/// What has been measured under one set of settings. Thread-safe.
class KnownPairs {
public:
    using Revisions = std::array<Revision, 2>;

    /// Fills in a pair whose sources are as they were.
    void recall(PairResult& pair, const Revisions& now);
    void keep(const PairResult& pair, const Revisions& revisions);

private:
    std::mutex mutex_;
    /// By the two paths and B's frame.
    std::multimap<std::tuple<Path, Path, int>, std::pair<PairResult, Revisions>> known_;
};

/// Measures rows of pairs on half the cores, in as many stretches as it takes. For one thread at a time.
class TableRun {
public:
    using Row = std::vector<PairResult>;

    TableRun(std::vector<Row> rows, MeasureSettings settings, const texel::Engine& engine,
             std::shared_ptr<KnownPairs> known, PartChoices parts);

    bool hasRowsLeft() const { return done_ < int(rows_.size()); }
    /// Returns when all are done, or once it is paused. `report` is called on any thread.
    void advance(const std::atomic<bool>& isPaused, const std::stop_token& stop,
                 const std::function<void(int place, Row row)>& report);

private:
    /// Gives each of the team a stretch of films, which it goes through in order.
    void divideFilms();
    std::optional<int> nextFor(int member);
    void measure(Row& row, PairMeasurer& measurer);

    std::vector<Row> rows_;
    std::atomic<int> next_ = 0;
    std::atomic<int> done_ = 0;
    /// What is left of each stretch.
    std::vector<std::pair<int, int>> stretches_;
    MeasureSettings settings_;
    const CommandEngine engine_;
    std::vector<PairMeasurer> team_;
    const std::shared_ptr<KnownPairs> known_;
    const PartChoices parts_;
};

} // namespace texelview
