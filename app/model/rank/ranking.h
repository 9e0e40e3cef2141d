#pragma once

#include "core/ranking/candidates.h"
#include "core/ranking/table_run.h"
#include "model/browse/sequence.h"

namespace texelview {

/// Measures every candidate against A at every place of the sequence, in the background and as `compare`
/// does.
class Ranking : public Activity {
    Q_OBJECT

public:
    Ranking(const ImageSet& images, const ViewModel& viewModel, const Comparison& comparison,
            const EngineHost& engines, const Browser& browser, const Sequence& sequence);

    /// It only works while it is wanted, and waits between places while it is paused.
    void setWanted(bool isWanted);
    bool isWanted() const { return isWanted_; }
    void setPaused(bool isPaused);

    /// Otherwise it has one place: the images as they are open.
    bool followsSequence() const;
    /// Each has a pair for every place.
    const std::vector<Candidate>& candidates() const { return candidates_; }
    /// The open image of a candidate; without a document once that has been closed.
    ImageVersion versionOf(int candidate) const;
    const MetricList& metrics() const { return plan_.metrics; }
    const texel::MetricInfo* leadingMetric() const;
    /// For a table in a paper: the headline ones, and any that the user has asked for.
    MetricList publishedMetrics() const;
    /// "2 differ, 2 missing, 5 identical"; empty unless it follows a sequence.
    const QString& summary() const { return summary_; }
    int places() const { return candidates_.empty() ? 0 : int(candidates_[0].pairs.size()); }
    int placesDone() const { return done_; }

    enum class Verdict { Unknown, Identical, Differs, Unmeasured };
    /// The worst of the candidates'.
    Verdict verdictAt(int place) const;
    /// The next place that is not known to be identical, going round.
    std::optional<int> nextDiffering(int from, int direction) const;
    /// Of any candidate, by that metric.
    std::optional<int> worstPlace(const texel::MetricInfo& metric) const;

signals:
    /// Other candidates, places or metrics.
    void aboutToReset();
    void wasReset();
    /// More results, a few times a second.
    void progressed();

private:
    /// All that decides the table, but for the files' contents.
    struct Plan {
        /// A's and then the candidates', at the first place.
        std::vector<ImageRequest> first;
        QStringList names;
        /// See Document.
        QStringList misfits;
        Listing listing;
        /// Of the sequence; 0 if it does not follow one.
        int count = 0;
        MetricList metrics;
        Matching matching;
        std::optional<texel::Rect> region;

        bool operator==(const Plan&) const = default;
    };

    std::vector<ImageVersion> versions() const;
    std::vector<ImageRequest> requestsAt(const std::vector<ImageVersion>& versions,
                                         std::optional<int> place) const;
    Plan plan() const;
    void summarize();
    void look();
    void rebuild();
    void measure();
    void resume();
    void receive(int place, const TableRun::Row& row);

    const ImageSet& images_;
    const ViewModel& viewModel_;
    const Comparison& comparison_;
    const EngineHost& engines_;
    const Browser& browser_;
    const Sequence& sequence_;

    Plan plan_;
    std::vector<Candidate> candidates_;
    QList<std::pair<QPointer<Document>, bool>> versions_;
    int done_ = 0;
    QString summary_;
    bool isWanted_ = false;
    bool filesMayHaveChanged_ = false;
    std::atomic<bool> isPaused_ = false;
    std::shared_ptr<KnownPairs> known_;
    std::shared_ptr<TableRun> run_;
    Delay soon_{250, [this] { after(browser_, [this] { rebuild(); }); }};
    Delay announcing_{250, [this] { emit progressed(); }};
    LatestJob job_;
};

} // namespace texelview
