#include "model/rank/ranking.h"

#include "base/connections.h"
#include "texel/error.h"
#include "texel/parallel.h"

#include <QString>

#include <thread>

namespace texelview {

using namespace texel;

/// What has been measured under the present settings, by the two files' paths and B's frame. Thread-safe.
struct Ranking::Memory {
    using Key = std::tuple<Path, Path, int>;

    static Key keyOf(const PairResult& pair) { return {pair.pathA, pair.pathB, (*pair.given)[1].frame}; }
    static std::array<FileStamp, 2> stampsOf(const PairResult& pair) {
        const auto stamp = [](const ImageRequest& side) {
            return side.source ? side.source->revision(side.frame) : stampOf(side.path);
        };
        return {stamp((*pair.given)[0]), stamp((*pair.given)[1])};
    }

    void recall(PairResult& pair, const std::array<FileStamp, 2>& stamps) {
        const std::scoped_lock lock(mutex);
        for (auto [each, end] = known.equal_range(keyOf(pair)); each != end; ++each)
            if (each->second.stamps == stamps && each->second.result.given == pair.given)
                pair = each->second.result;
    }

    void keep(const PairResult& pair, const std::array<FileStamp, 2>& stamps) {
        const std::scoped_lock lock(mutex);
        // A slider leaves a result behind at every stop.
        if (known.count(keyOf(pair)) > 2 * std::size_t{largestGrid})
            known.erase(known.lower_bound(keyOf(pair)));
        known.emplace(keyOf(pair), Known{pair, stamps});
    }

    std::mutex mutex;
    std::multimap<Key, Known> known;
};

Ranking::Ranking(const ImageSet& images, const ViewModel& viewModel, const Comparison& comparison,
                 const EngineHost& engines, const Browser& browser, const Sequence& sequence)
    : images_(images), viewModel_(viewModel), comparison_(comparison), engines_(engines), browser_(browser),
      sequence_(sequence) {
    for (QTimer* timer : {&soon_, &announcing_}) {
        timer->setSingleShot(true);
        timer->setInterval(250);
    }
    connect(&soon_, &QTimer::timeout, this, &Ranking::rebuild);
    connect(&announcing_, &QTimer::timeout, this, &Ranking::progressed);
    connect(&job_, &JobQueue::becameIdle, this, &Ranking::progressed);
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

void Ranking::setWanted(bool isWanted) {
    if (std::exchange(isWanted_, isWanted) == isWanted)
        return;
    soon_.start();
}

void Ranking::look() {
    if (isWanted_ && !soon_.isActive())
        soon_.start();
}

std::vector<ImageVersion> Ranking::versions() const {
    std::vector<ImageVersion> all = isWanted_ ? images_.candidates() : std::vector<ImageVersion>();
    if (!all.empty())
        all.insert(all.begin(), images_.side(0));
    return all;
}

std::vector<ImageRequest> Ranking::requestsAt(const std::vector<ImageVersion>& versions, int place) const {
    const std::vector<Move> moves = sequence_.movesTo(place);
    std::vector<ImageRequest> requests;
    for (const auto& [document, isResult] : versions) {
        const LoadedImage& image = document->image();
        const auto move =
            std::ranges::find(moves, document, [](const Move& each) { return each.document.data(); });
        ImageRequest& request = requests.emplace_back(
            move != moves.end()
                ? move->request
                : ImageRequest{image.path, {}, image.frame, image.layer, image.source, image.asData});
        request.source = request.path.isEmpty() ? request.source : nullptr;
        request.recipe = isResult ? document->steps().recipe() : io::Recipe{};
    }
    return requests;
}

Ranking::Plan Ranking::plan() const {
    const std::vector<ImageVersion> all = versions();
    if (all.empty())
        return {};
    Plan next{requestsAt(all, 0),       {},
              browser_.listing(),       std::max(sequence_.count(), 1),
              comparison_.metrics(),    viewModel_.state().matching,
              viewModel_.state().region};
    for (const ImageVersion& version : all)
        next.names << sequence_.nameOf(version);
    // An unreadable file on screen must not take the metrics for floats from all the others.
    if (!all[0].document->isReadable() || !images_.side(1).document->isReadable())
        next.metrics = plan_.metrics.empty() ? next.metrics : plan_.metrics;
    return next;
}

void Ranking::rebuild() {
    if (browser_.isBusy())
        return soon_.start();
    const Plan next = plan();
    if (next == plan_) {
        if (std::exchange(filesMayHaveChanged_, false))
            measure();
        return emit progressed();
    }
    if (!memory_ || std::tie(next.metrics, next.matching, next.region) !=
                        std::tie(plan_.metrics, plan_.matching, plan_.region))
        memory_ = std::make_shared<Memory>();

    emit aboutToReset();
    plan_ = next;
    filesMayHaveChanged_ = false;
    candidates_.clear();
    documents_.clear();
    done_ = 0;
    const std::vector<ImageVersion> all = versions();
    for (int i = 1; i < std::ssize(all); ++i) {
        candidates_.push_back({plan_.names[i]});
        documents_ << all[i].document;
    }
    for (int place = 0; place < plan_.count; ++place) {
        const std::vector<ImageRequest> requests = requestsAt(all, place);
        const QString name = sequence_.count() > 0 ? sequence_.nameAt(place) : plan_.names[0];
        for (int i = 1; i < std::ssize(all); ++i)
            candidates_[i - 1].pairs.push_back({.name = name,
                                                .pathA = requests[0].path,
                                                .pathB = requests[i].path,
                                                .given = std::array{requests[0], requests[i]}});
    }
    measure();
    emit wasReset();
}

void Ranking::measure() {
    if (candidates_.empty() || !engines_.engine())
        return job_.cancel();
    std::vector<std::vector<PairResult>> rows(places());
    for (int place = 0; place < places(); ++place)
        for (const Candidate& candidate : candidates_) {
            const PairResult& pair = candidate.pairs[place];
            rows[place].push_back(
                {.name = pair.name, .pathA = pair.pathA, .pathB = pair.pathB, .given = pair.given});
        }
    MeasureSettings settings{.metrics = plan_.metrics, .region = plan_.region, .matching = plan_.matching};
    job_.start([this, rows = std::move(rows), settings, chosen = *engines_.engine(),
                memory = memory_](const JobContext& context) mutable {
        settings.files.read.stop = context.stop;
        const CommandEngine engine(chosen);
        // The other cores are the window's.
        const int workers = std::max(usableCores() / 2, 1);
        std::vector<PairMeasurer> team(workers, {settings, engine});
        parallelFor(
            int(rows.size()),
            [&](int place, int worker) {
                while (isPaused_ && !context.stop.stop_requested())
                    std::this_thread::sleep_for(std::chrono::milliseconds(20));
                if (context.stop.stop_requested())
                    throw Cancelled();
                std::vector<PairResult*> unknown;
                std::vector<std::array<FileStamp, 2>> stamps;
                for (PairResult& pair : rows[place]) {
                    const std::array now = Memory::stampsOf(pair);
                    memory->recall(pair, now);
                    if (!pair.isPending())
                        continue;
                    unknown.push_back(&pair);
                    stamps.push_back(now);
                }
                measureRow(team[worker], unknown, context.stop);
                for (std::size_t i = 0; i < unknown.size(); ++i)
                    memory->keep(*unknown[i], stamps[i]);
                context.deliver([this, place, row = std::move(rows[place])] {
                    done_ += candidates_[0].pairs[place].isPending();
                    for (std::size_t i = 0; i < row.size(); ++i)
                        candidates_[i].pairs[place] = row[i];
                    if (!announcing_.isActive())
                        announcing_.start();
                });
            },
            workers);
    });
}

Ranking::Verdict Ranking::verdictAt(int place) const {
    Verdict verdict = Verdict::Unknown;
    if (place < 0 || place >= places())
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
            verdictAt(place) >= Verdict::Differs)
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
