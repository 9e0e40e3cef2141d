#include "core/pairs/scores.h"
#include "base/messages.h"

#include <cmath>

namespace texelview {

QString Score::text() const {
    const QString number = !value ? "–" : std::isinf(*value) ? "∞" : numberOf(*metric, *value);
    return value && hasGaps ? Text::tr("%1 with gaps").arg(number) : number;
}

double Score::badness() const {
    return !value || std::isnan(*value) || hasGaps   ? INFINITY
           : metric->better == texel::Better::Higher ? -*value
           : metric->better == texel::Better::Lower  ? *value
                                                     : std::abs(*value);
}

Scores scoresOf(const std::optional<PairMeasures>& measures, const MetricList& metrics) {
    const bool hasGaps = measures && measures->hasGaps();
    Scores scores;
    for (const texel::MetricInfo* metric : metrics)
        scores.push_back({metric, measures ? (*measures)[metric->key] : std::nullopt, false, hasGaps});
    return scores;
}

void markBest(const std::vector<Scores*>& rivals) {
    for (std::size_t i = 0; !rivals.empty() && i < rivals[0]->size(); ++i) {
        double best = INFINITY;
        double worst = -INFINITY;
        for (const Scores* scores : rivals)
            if (const Score& score = scores->at(i); score.value) {
                best = std::min(best, score.badness());
                worst = std::max(worst, score.badness());
            }
        for (Scores* scores : rivals)
            (*scores)[i].isBest = best < worst && (*scores)[i].badness() == best;
    }
}

} // namespace texelview
