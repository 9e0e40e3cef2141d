#include "model/compare/comparer.h"

#include <utility>

namespace texelview {

using namespace texel;

Comparer::Comparer() {
    for (const LatestJob* job : {&measuring_, &mapping_, &finding_}) {
        connect(job, &JobQueue::failed, this, &Comparer::failed);
        connect(job, &JobQueue::becameIdle, this, &Comparer::becameIdle);
    }
}

void Comparer::update(const Pair& pair, std::optional<Rect> region, const MetricList& metrics,
                      bool wantsMeasures, std::optional<MapRequest> map) {
    if (pair.engine != pair_.engine || !map)
        map_ = {};
    if (pair != pair_ || !map || !mapRequest_ || map->kind != mapRequest_->kind)
        mapValues_ = {};
    const bool newPair = std::exchange(pair_, pair) != pair;
    const bool newRegion = std::exchange(region_, region) != region;
    const bool newMetrics = std::exchange(metrics_, metrics) != metrics;
    const bool newWish = std::exchange(wantsMeasures_, wantsMeasures) != wantsMeasures;
    const bool newMap = std::exchange(mapRequest_, map) != map;
    if (newPair || newRegion) {
        measures_.reset();
        largestDifference_.reset();
        differences_.reset();
        finding_.cancel();
    }
    if (newMetrics)
        measures_.reset();
    if (newPair || newRegion || newMetrics || (newWish && !measures_))
        measure();
    if (newPair || newMap)
        makeMap();
    if (newPair || newRegion || newMetrics)
        emit measuresChanged();
}

void Comparer::measure() {
    if (!wantsMeasures_ || !pair_.isComparable())
        return measuring_.cancel();
    measuring_.start([this, pair = pair_, region = region_, metrics = metrics_](const JobContext& context) {
        const MeasureOptions options{.region = region, .stop = context.stop};
        const Measures all = measureAll(*pair.engine, pair.a, pair.b, metrics, options, pair.asStored);
        const auto [a, b] = pair.asStored[0] ? pair.asStored : std::array{pair.a, pair.b};
        const auto largest =
            all.errors.differingPixels == 0 ? 0 : Measurer(*pair.engine, a, b, options).value("max_abs");
        context.deliver([this, all, largest] {
            measures_ = all;
            largestDifference_ = largest;
            emit measuresChanged();
        });
    });
}

void Comparer::makeMap() {
    mapIsCurrent_ = false;
    if (!mapRequest_ || !pair_.isComparable())
        return mapping_.cancel();
    mapping_.start(
        [this, pair = pair_, request = *mapRequest_, known = mapValues_](const JobContext& context) {
            // A map that is done in a moment is shown even if a slider has moved on.
            const bool isQuick = double(pair.a.size().pixels()) / pair.engine->capabilities().speed < 2e5;
            const MeasureOptions options{.stop = isQuick ? std::stop_token{} : context.stop};
            const Surface values =
                known ? known : Measurer(*pair.engine, pair.a, pair.b, options).map(request.kind);
            const Surface map = colored(*pair.engine, values, request.kind, request.gain);
            context.deliver([this, values] { mapValues_ = values; });
            context.deliverAnyway([this, map, engine = pair.engine, superseded = context.stop] {
                if (engine != pair_.engine)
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
    if (!pair_.isComparable())
        return;
    finding_.start([this, pair = pair_, region = region_](const JobContext& context) {
        context.deliver([this, all = findDifferences(*pair.engine, pair.a, pair.b,
                                                     {.region = region, .stop = context.stop})] {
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
