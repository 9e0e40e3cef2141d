#include "core/ranking/results_json.h"

#include "io/recipes/step_text.h"

#include <QJsonArray>

#include <cmath>

namespace texelview {

QJsonObject jsonOf(const PairResult& pair) {
    QJsonObject object{{"status", pair.status()},
                       {"remarks", QJsonArray::fromStringList(pair.remarks(false))}};
    static const PairMeasures none;
    const PairMeasures& found = pair.measures ? *pair.measures : none;
    if (const QString& layer = pair.partName ? pair.layer : found.layer; !layer.isEmpty())
        object["layer"] = layer;
    if (pair.partName || found.frame)
        object["frame"] = found.frame.value_or(pair.sides[0].part.frame);
    if (const auto& alignment = pair.sides[1].alignment) {
        object["frame_shift"] = alignment->frames.shift;
        object["frame_of_b"] = pair.sides[1].part.frame;
    }
    if (found.shift)
        object["shift"] = QJsonArray{found.shift->x, found.shift->y};
    const QJsonObject measures = pair.measures ? jsonOf(*pair.measures) : QJsonObject();
    for (const QString& key : measures.keys())
        object[key] = measures[key];
    return object;
}

QJsonObject jsonOf(const Candidate& candidate, const Standing& standing) {
    QJsonArray pairs;
    for (const PairResult& pair : candidate.pairs) {
        QJsonObject object = jsonOf(pair);
        object["name"] = pair.title();
        pairs << object;
    }
    QJsonObject mean;
    for (const Score& each : standing.means)
        mean[io::text(each.metric->key)] =
            each.value && std::isfinite(*each.value) ? *each.value : QJsonValue();
    QJsonObject object{{"pairs", pairs},
                       {"mean", mean},
                       {"measured", standing.measured},
                       {"left_out", QJsonArray::fromStringList(standing.caveats)},
                       {"summary", summaryOf(candidate.pairs)}};
    if (!candidate.notes.isEmpty())
        object["notes"] = QJsonArray::fromStringList(candidate.notes);
    const auto& alignment = candidate.pairs.at(0).sides[1].alignment;
    if (alignment && std::ranges::all_of(candidate.pairs, [&](const PairResult& pair) {
            return pair.sides[1].alignment == alignment;
        })) {
        object["frame_shift"] = alignment->frames.shift;
        for (const auto& [key, frames] : {std::pair{"dropped_frames", &alignment->frames.dropped},
                                          {"repeated_frames", &alignment->frames.repeated}})
            object[key] = QJsonArray::fromVariantList({frames->begin(), frames->end()});
    }
    return object;
}

QJsonObject jsonOfParts(const Candidate& parts, const MetricList& metrics) {
    const PairResult& first = *std::ranges::min_element(parts.pairs, {}, &PairResult::partIndex);
    const PairResult& worst = *std::ranges::max_element(parts.pairs, {}, [](const PairResult& each) {
        return std::ranges::find(statusNames, each.status());
    });
    QJsonObject object = jsonOf(parts, standingsOf({parts}, metrics)[0]);
    const QJsonObject own = jsonOf(first);
    for (const QString& key : own.keys())
        object[key] = own[key];
    object["status"] = worst.status();
    if (worst.status() != first.status())
        object["remarks"] = QJsonArray::fromStringList(
            first.remarks(false) << QString("The status is that of %1; see pairs.").arg(*worst.partName));
    return object;
}

} // namespace texelview
