#include "model/rank/ranking.h"
#include <ranges>

namespace texelview {

using namespace texel;

Ranking::Ranking(const ImageSet& images, const ViewModel& viewModel, const Comparison& comparison,
                 const EngineHost& engines, const Browser& browser, const Sequence& sequence)
    : images_(images), viewModel_(viewModel), comparison_(comparison), engines_(engines), browser_(browser),
      sequence_(sequence) {
    include({&soon_, &job_});
    connectAll(this, &Ranking::summarize, *this, &Ranking::progressed, &Ranking::wasReset);
    connect(this, &Activity::ended, this, &Ranking::progressed);
    connect(&job_, &Activity::ended, this, &Ranking::resume);
    connectAll(this, &Ranking::look, images, &ImageSet::listChanged, &ImageSet::sidesChanged,
               &ImageSet::stepsChanged, &ImageSet::imageChanged);
    connect(&viewModel, &ViewModel::changed, this, &Ranking::look);
    connect(&sequence, &Sequence::changed, this, &Ranking::look);
    const auto lookAtFiles = [this] {
        filesMayHaveChanged_ = true;
        look();
    };
    connect(&browser, &Browser::relisted, this, lookAtFiles);
    connect(&engines, &EngineHost::changed, this, lookAtFiles);
}

const MetricInfo* Ranking::leadingMetric() const {
    return texelview::leadingMetric(metrics(), viewModel_.state().ranksBy);
}

ImageVersion Ranking::versionOf(int candidate) const {
    const auto [document, isResult] = versions_.value(candidate);
    return {document, isResult};
}

MetricList Ranking::publishedMetrics() const {
    const MetricList headline = headlineMetrics(metrics());
    MetricList wanted = metrics();
    std::erase_if(wanted, [&](const MetricInfo* metric) {
        return std::ranges::count(headline, metric) == 0 && !viewModel_.state().metrics.contains(metric) &&
               metric != leadingMetric();
    });
    return wanted;
}

void Ranking::summarize() {
    std::array<int, 4> counts{};
    int missing = 0;
    for (int place = 0; place < plan_.count; ++place) {
        const Verdict verdict = verdictAt(place);
        const auto lacksFile = [&](const Candidate& candidate) {
            return std::ranges::any_of(candidate.pairs[place].sides, [](const ImageRequest& side) {
                return !side.source && !side.path.exists();
            });
        };
        ++(verdict == Verdict::Unmeasured && std::ranges::any_of(candidates_, lacksFile)
               ? missing
               : counts[int(verdict)]);
    }
    const int differing = counts[int(Verdict::Differs)];
    QStringList parts;
    for (const auto& [count, words] :
         {std::pair{differing, differing == 1 ? tr("%1 differs") : tr("%1 differ")},
          {missing, tr("%1 missing")},
          {counts[int(Verdict::Unmeasured)], tr("%1 not measured")},
          {counts[int(Verdict::Identical)], tr("%1 identical")},
          {counts[int(Verdict::Unknown)], tr("%1 to go")}})
        if (count > 0)
            parts << words.arg(count);
    summary_ = parts.join(", ");
}

void Ranking::setWanted(bool isWanted) {
    if (isWanted == isWanted_)
        return;
    isWanted_ = isWanted;
    soon_.restart();
}

void Ranking::setPaused(bool isPaused) {
    isPaused_ = isPaused;
    resume();
}

void Ranking::look() {
    if (isWanted_)
        soon_.start();
}

std::vector<ImageVersion> Ranking::versions() const {
    std::vector<ImageVersion> all = isWanted_ ? images_.candidates() : std::vector<ImageVersion>();
    if (!all.empty())
        all.insert(all.begin(), images_.side(0));
    return all;
}

bool Ranking::followsSequence() const {
    if (sequence_.isOfFrames())
        return true;
    const std::vector<ImageVersion> all = versions();
    const auto walks = [this](const ImageVersion& each) {
        return browser_.trackOf(each.document) != nullptr;
    };
    // What stays behind, such as a kept encoding, would be measured against other pictures than its own.
    if (all.empty() || !std::ranges::all_of(all | std::views::drop(1), walks))
        return false;
    const Path folder = all[1].document->path().folder();
    if (!walks(all[0]))
        return all.size() == 2 && browser_.isOpenedWhole(folder) &&
               all[0].document->path().folder() != folder;
    return browser_.walksSeveral() || browser_.isSequence() ||
           (browser_.isOpenedWhole(folder) && (all.size() > 2 || browser_.carriesSteps()));
}

std::vector<ImageRequest> Ranking::requestsAt(const std::vector<ImageVersion>& versions,
                                              std::optional<int> place) const {
    const std::vector<Move> moves = place ? sequence_.movesTo(*place) : std::vector<Move>();
    std::vector<ImageRequest> requests;
    for (const ImageVersion& version : versions) {
        const auto move =
            std::ranges::find(moves, version.document, [](const Move& each) { return each.document.data(); });
        ImageRequest& request =
            requests.emplace_back(move != moves.end() ? move->request : version.request());
        request.source = request.path.isEmpty() ? request.source : nullptr;
        request.recipe = version.request().recipe;
        request.label.clear();
        request.alignment = version.document->alignment();
    }
    return requests;
}

Ranking::Plan Ranking::plan() const {
    const std::vector<ImageVersion> all = versions();
    if (all.empty())
        return {};
    const int count = followsSequence() ? sequence_.count() : 0;
    Plan next{.first = requestsAt(all, count > 0 ? std::optional(0) : std::nullopt),
              .listing = browser_.listing(),
              .count = count,
              .metrics = comparison_.metrics(),
              .matching = viewModel_.state().matching,
              .region = viewModel_.state().region};
    for (const ImageVersion& version : all)
        next.misfits << version.document->misfit();
    // The names of files would change from place to place.
    const bool walksFiles = count > 0 && !sequence_.isOfFrames();
    if (walksFiles && (browser_.walksSeveral() || !browser_.trackOf(all[0].document)))
        for (const ImageVersion& version : all)
            next.names << sequence_.nameOf(version);
    else
        next.names = images_.methodNames();
    // An unreadable file on screen must not take the metrics for floats from all the others.
    if (!all[0].document->isReadable() || !images_.side(1).document->isReadable())
        next.metrics = plan_.metrics.empty() ? next.metrics : plan_.metrics;
    return next;
}

void Ranking::rebuild() {
    const Plan next = plan();
    if (next == plan_)
        return filesMayHaveChanged_ ? measure() : void();
    // A region lies on the canvas of all the candidates.
    if (!known_ ||
        std::tie(next.metrics, next.matching, next.region) !=
            std::tie(plan_.metrics, plan_.matching, plan_.region) ||
        (next.region && next.names != plan_.names))
        known_ = std::make_shared<KnownPairs>();
    emit aboutToReset();
    plan_ = next;
    candidates_.clear();
    versions_.clear();
    done_ = 0;
    const std::vector<ImageVersion> all = versions();
    for (int i = 1; i < std::ssize(all); ++i) {
        candidates_.push_back(
            {plan_.names[i], {}, plan_.misfits[i].isEmpty() ? QStringList() : QStringList{plan_.misfits[i]}});
        versions_.emplace_back(all[i].document, all[i].isResult);
    }
    for (int place = 0; place < std::max(plan_.count, 1) && !all.empty(); ++place) {
        const std::vector<ImageRequest> requests = plan_.count > 0 ? requestsAt(all, place) : plan_.first;
        const QString name = plan_.count > 0 ? sequence_.nameAt(place) : plan_.names[0];
        for (int i = 1; i < std::ssize(all); ++i)
            candidates_[i - 1].pairs.push_back({name, {requests[0], requests[i]}});
    }
    measure();
    emit wasReset();
}

void Ranking::measure() {
    filesMayHaveChanged_ = false;
    job_.cancel();
    run_.reset();
    std::vector<TableRun::Row> rows(places());
    for (int place = 0; place < places(); ++place)
        for (const Candidate& candidate : candidates_)
            rows[place].push_back({.name = candidate.pairs[place].name,
                                   .sides = candidate.pairs[place].sides,
                                   .isOfFilms = plan_.count > 0 && sequence_.video()});
    const MeasureSettings settings{
        .metrics = plan_.metrics, .region = plan_.region, .matching = plan_.matching};
    if (engines_.engine())
        run_ = std::make_shared<TableRun>(std::move(rows), settings, *engines_.engine(), known_,
                                          PartChoices{.coversFrames = !sequence_.isOfFrames()});
    resume();
}

void Ranking::resume() {
    if (job_.isRunning())
        return;
    if (run_ && !run_->hasRowsLeft())
        run_.reset();
    if (run_ && !isPaused_)
        job_.start([this, run = run_](const JobContext& context) {
            run->advance(isPaused_, context.stop, [&](int place, const TableRun::Row& row) {
                context.deliver(std::bind_front(&Ranking::receive, this, place, row));
            });
        });
    setWaiting(run_ != nullptr);
}

void Ranking::receive(int place, const TableRun::Row& row) {
    done_ += candidates_[0].pairs[place].isPending();
    for (std::size_t i = 0; i < row.size(); ++i)
        candidates_[i].pairs[place] = row[i];
    announcing_.start();
}

Ranking::Verdict Ranking::verdictAt(int place) const {
    Verdict verdict = Verdict::Unknown;
    if (place < 0 || place >= plan_.count)
        return verdict;
    for (const Candidate& candidate : candidates_)
        if (const PairResult& pair = candidate.pairs[place]; !pair.isPending())
            verdict = std::max(verdict, !pair.measures                              ? Verdict::Unmeasured
                                        : pair.measures->errors.differingPixels > 0 ? Verdict::Differs
                                                                                    : Verdict::Identical);
    return verdict;
}

std::optional<int> Ranking::nextDiffering(int from, int direction) const {
    for (int i = 1; i <= places(); ++i)
        if (const int place = (from + i * direction + 2 * places()) % places();
            verdictAt(place) != Verdict::Identical)
            return place;
    return {};
}

std::optional<int> Ranking::worstPlace(const MetricInfo& metric) const {
    std::optional<std::pair<double, int>> worst;
    for (const Candidate& candidate : candidates_)
        for (int place = 0; place < places(); ++place)
            if (const Score score = scoresOf(candidate.pairs[place].measures, {&metric})[0];
                score.value && (!worst || score.badness() > worst->first))
                worst = {score.badness(), place};
    return worst ? std::optional(worst->second) : std::nullopt;
}

} // namespace texelview
