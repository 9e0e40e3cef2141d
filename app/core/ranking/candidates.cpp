#include "core/ranking/candidates.h"

#include "base/messages.h"

#include <cmath>
#include <set>

namespace texelview {
namespace {

/// Tells a pair's reference from the others.
using Reference = std::tuple<Path, int, QString>;

std::set<Reference> subjectsMeasured(const Candidate& candidate) {
    std::set<Reference> subjects;
    for (const PairResult& pair : candidate.pairs)
        if (pair.measures)
            subjects.emplace(pair.sides[0].path, pair.sides[0].part.frame, pair.sides[0].part.layer);
    return subjects;
}

void addMean(Standing& standing, const Candidate& candidate, const texel::MetricInfo& metric) {
    double sum = 0;
    int finite = 0;
    int identical = 0;
    int failed = 0;
    int identicalFrames = 0;
    // libvmaf's for 8 bits.
    double ceiling = 60;
    for (const PairResult& pair : candidate.pairs) {
        const std::optional<double> value = pair.measures ? (*pair.measures)[metric.key] : std::nullopt;
        failed += pair.measures && pair.measures->failures.contains(metric.key);
        if (value && std::isfinite(*value)) {
            sum += *value;
            ++finite;
            ceiling = std::max(ceiling, *value);
        } else if (value == metric.whenIdentical) {
            ++(pair.isOfFilms ? identicalFrames : identical);
        }
    }
    // Without them, one bad frame among perfect ones would be the film's mean.
    if (finite > 0 && identicalFrames > 0) {
        standing.caveats << Text::tr("%1 counts identical frames as %2: %3.")
                                .arg(labelOf(metric), numberOf(metric, ceiling))
                                .arg(identicalFrames);
        sum += ceiling * identicalFrames;
    }
    (finite > 0 ? finite : identical) += identicalFrames;
    if (failed > 0) {
        // A mean of the others could not be set against another candidate's.
        standing.means.push_back({&metric, std::nullopt});
        standing.caveats << Text::tr("%1 failed for pairs: %2.").arg(labelOf(metric)).arg(failed);
        return;
    }
    standing.means.push_back({&metric, finite > 0      ? sum / finite
                                       : identical > 0 ? std::optional(metric.whenIdentical)
                                                       : std::nullopt});
    if (finite > 0 && identical > 0)
        standing.caveats
            << Text::tr("%1 leaves out identical pairs: %2.").arg(labelOf(metric)).arg(identical);
    if (const int small = standing.measured - finite - identical; finite > 0 && small > 0)
        standing.caveats << Text::tr("%1 leaves out pairs that are too small or empty: %2.")
                                .arg(labelOf(metric))
                                .arg(small);
}

} // namespace

int Candidate::expectedPairs() const {
    const auto isOfThatFilm = [this](const PairResult& pair) {
        return pair.filmLength > 0 && pair.name == pairs[0].name;
    };
    return !pairs.empty() && std::ranges::all_of(pairs, isOfThatFilm) ? pairs[0].filmLength
                                                                      : int(pairs.size());
}

std::vector<Standing> standingsOf(const std::vector<Candidate>& candidates, const MetricList& metrics) {
    std::set<Reference> all;
    std::vector<std::size_t> counts;
    counts.reserve(candidates.size());
    for (const Candidate& candidate : candidates) {
        std::set<Reference> own = candidates.size() > 1 ? subjectsMeasured(candidate) : std::set<Reference>();
        counts.push_back(own.size());
        all.merge(own);
    }

    std::vector<Standing> standings(candidates.size());
    std::vector<Scores*> rivals;
    for (int i = 0; i < std::ssize(candidates); ++i) {
        const auto& pairs = candidates[i].pairs;
        Standing& standing = standings[i];
        standing.index = i;
        standing.measured = int(
            std::ranges::count_if(pairs, [](const PairResult& pair) { return pair.measures.has_value(); }));

        const auto failed = std::ranges::count_if(
            pairs, [](const PairResult& pair) { return !pair.error.isEmpty() && !pair.isLeftOut; });
        // A film that comes late has no frames for the reference's last.
        const bool isAligned = !pairs.empty() && pairs[0].sides[1].alignment &&
                               std::ranges::none_of(pairs, &PairResult::isPending);
        standing.isComplete = counts[i] == all.size() || (isAligned && failed == 0);
        const int expected = candidates[i].expectedPairs();
        const auto lacking = failed > 0 && pairs[0].filmLength > 0 ? expected - standing.measured : failed;
        if (failed > 0)
            standing.caveats << (pairs.size() == 1 || lacking == 0
                                     ? std::ranges::max(pairs, {}, &PairResult::error).error
                                     : Text::tr("Not measured: %1 of %2 pairs.").arg(lacking).arg(expected));
        const bool hasGaps = std::ranges::any_of(
            pairs, [](const PairResult& pair) { return pair.measures && pair.measures->hasGaps(); });
        for (const texel::MetricInfo* metric : metrics) {
            addMean(standing, candidates[i], *metric);
            standing.means.back().hasGaps = hasGaps;
        }
        if (standing.isComplete)
            rivals.push_back(&standing.means);
    }
    markBest(rivals);
    return standings;
}

const texel::MetricInfo* leadingMetric(const MetricList& metrics, const texel::MetricInfo* named) {
    if (std::ranges::count(metrics, named) > 0)
        return named;
    for (const char* key : {"flip", "hdr_flip", "ssimulacra2"})
        if (const auto found = std::ranges::find(metrics, key, &texel::MetricInfo::key);
            found != metrics.end())
            return *found;
    return metrics.empty() ? nullptr : metrics[0];
}

std::vector<Standing> ranked(std::vector<Standing> standings, const texel::MetricInfo& metric) {
    std::ranges::stable_sort(standings, {}, [&](const Standing& each) {
        return std::pair(!each.isComplete, std::ranges::find(each.means, &metric, &Score::metric)->badness());
    });
    return standings;
}

} // namespace texelview
