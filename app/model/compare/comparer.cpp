#include "model/compare/comparer.h"

#include "base/messages.h"

namespace texelview {

using namespace texel;

Comparer::Comparer() {
    include({&liningUp_, &measuring_, &mapping_, &finding_});
    connect(&liningUp_, &JobQueue::failed, this,
            [this](const auto& failure) { explain(whyNotComparable_, failure); });
    connect(&measuring_, &JobQueue::failed, this,
            [this](const auto& failure) { explain(whyNotMeasured_, failure); });
    for (const JobQueue* job : {&mapping_, &finding_})
        connect(job, &JobQueue::failed, this, &Comparer::failed);
}

void Comparer::explain(QString& why, const std::exception_ptr& failure) {
    if (isA<DeviceError>(failure))
        emit failed(failure);
    else
        why = capitalized(messageOf(failure)) + '.';
}

void Comparer::update(const std::optional<Engine>& engine, const Subjects& subjects, const Wishes& wishes) {
    const Sides sides{engine, subjects[0].result, subjects[1].result};
    const Wishes old = std::exchange(wishes_, wishes);
    const bool isNewPair = sides != sides_ || wishes.matching != old.matching || wishes.canvas != old.canvas;
    const bool isNewPlace = isNewPair || wishes.region != old.region;
    const bool isNewQuestion = isNewPlace || wishes.metrics != old.metrics || wishes.isBrief != old.isBrief;
    if (engine != sides_.engine || !wishes.map)
        map_ = {};
    if (isNewPair || !wishes.map || !old.map || wishes.map->kind != old.map->kind)
        mapValues_ = {};
    sides_ = sides;
    if (isNewPair)
        lineUp(subjects);
    if (isNewPlace) {
        differences_.reset();
        finding_.cancel();
    }
    if (isNewQuestion)
        measures_.reset();
    if (isNewQuestion || (wishes.wantsMeasures != old.wantsMeasures && !measures_))
        measure();
    if (isNewPair || wishes.map != old.map)
        makeMap();
    if (isNewQuestion)
        emit measuresChanged();
}

void Comparer::lineUp(const Subjects& subjects) {
    setPair(nullptr);
    liningUp_.cancel();
    if (!sides_.a || !sides_.b)
        return;
    const auto make = [engine = *sides_.engine, subjects, wishes = wishes_](const std::stop_token& stop) {
        return std::make_shared<const FramePair>(engine, subjects, wishes.matching, wishes.canvas, stop);
    };
    if (FramePair::isInstant(subjects, wishes_.matching))
        return setPair(make({}));
    liningUp_.start([this, make](const JobContext& context) {
        context.deliver([this, pair = make(context.stop)] {
            setPair(pair);
            measure();
            makeMap();
            emit pairChanged();
        });
    });
}

void Comparer::setPair(const std::shared_ptr<const FramePair>& pair) {
    pair_ = pair;
    const QString mismatch = pair ? pair->mismatch() : QString();
    whyNotComparable_ = mismatch.isEmpty() ? mismatch : capitalized(mismatch) + '.';
}

Sides Comparer::linedUp() const {
    return {sides_.engine, pair_ ? pair_->pixels().a() : sides_.a, pair_ ? pair_->pixels().b() : Surface{}};
}

std::optional<Rect> Comparer::region() const {
    return pair_ ? pair_->pixels().narrowed({wishes_.region}).region : wishes_.region;
}

void Comparer::measure() {
    whyNotMeasured_.clear();
    if (!wishes_.wantsMeasures || !isComparable())
        return measuring_.cancel();
    MetricList wanted = wishes_.metrics;
    wanted.resize(wishes_.isBrief ? std::min<std::size_t>(wanted.size(), 1) : wanted.size());
    measuring_.start(
        [this, pair = pair_, metrics = wanted, region = wishes_.region](const JobContext& context) {
            const MeasureOptions options{.region = region, .stop = context.stop};
            // Python's come last, and no figure waits for those after it.
            auto next = std::ranges::find_if(metrics, &MetricInfo::isInPython);
            for (PairMeasures all = pair->measure({metrics.begin(), next}, options);; ++next) {
                const bool isWhole = next == metrics.end();
                context.deliver([this, all, isWhole] {
                    measures_ = all;
                    emit isWhole ? measuresChanged() : firstMeasuresCame();
                });
                if (isWhole)
                    return;
                PairMeasures one = pair->measure({*next}, options);
                all.values.push_back(one.values[0]);
                all.failures.merge(one.failures);
            }
        });
}

void Comparer::makeMap() {
    mapIsCurrent_ = false;
    if (!wishes_.map || !isComparable())
        return mapping_.cancel();
    mapping_.start([this, pair = pair_, request = *wishes_.map,
                    known = mapValues_](const JobContext& context) {
        const Engine& engine = pair->pixels().engine();
        // A map that is done in a moment is shown even if a slider has moved on.
        const bool isQuick = double(pair->pixels().a().size().pixels()) / engine.capabilities().speed < 2e5;
        const MeasureOptions options{.stop = isQuick ? std::stop_token{} : context.stop};
        const Surface values = known ? known : pair->map(request.kind, options);
        const Surface map = colored(engine, values, request.kind, request.gain);
        context.deliver([this, values] { mapValues_ = values; });
        context.deliverAnyway([this, map, engine, superseded = context.stop] {
            if (engine != sides_.engine)
                return;
            map_ = DisplayImage::of(map);
            mapIsCurrent_ = !superseded.stop_requested();
            emit mapChanged();
        });
    });
}

void Comparer::findDifference(int step) {
    if (differences_)
        return announceDifference(step);
    if (!isComparable())
        return;
    finding_.start([this, pair = pair_, region = region()](const JobContext& context) {
        context.deliver([this, all = pair->differences({.region = region, .stop = context.stop})] {
            differences_ = all;
            announceDifference(0);
        });
    });
}

void Comparer::announceDifference(int step) {
    const int count = int(differences_->size());
    rank_ = step == 0 || count == 0 ? 0 : (rank_ + step + count) % count;
    emit found(count > 0 ? (*differences_)[rank_] : Difference{}, count > 0 ? rank_ + 1 : 0, count);
}

} // namespace texelview
