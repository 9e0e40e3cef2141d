#include "core/ranking/measure_all.h"

#include "core/ranking/film_pairs.h"

#include <texel/parallel.h>

namespace texelview {

namespace {

using Rows = std::vector<std::vector<PairResult*>>;

/// Those that share a reference, and a run of its frames.
Rows rowsOfPictures(const std::vector<PairResult*>& pairs) {
    std::map<std::pair<Path, int>, std::vector<PairResult*>> byReference;
    for (PairResult* pair : pairs)
        byReference[{pair->sides[0].path, (pair->sides[0].part.frame - 1) / pair->framesPerRun}].push_back(
            pair);
    Rows rows;
    for (auto& [reference, row] : byReference)
        rows.push_back(std::move(row));
    return rows;
}

struct FilmRows {
    Rows rows;
    int atOnce = 1;
};

/// Each is a stretch of frames, in which a reference is decoded once for a few candidates.
FilmRows rowsOfFilms(const std::vector<PairResult*>& pairs, const CommandEngine& engine) {
    // Each has a decoder, with its frames.
    constexpr int candidatesAtOnce = 4;
    std::map<Path, std::map<Path, int>> places;
    std::map<std::pair<Path, int>, std::vector<PairResult*>> groups;
    for (PairResult* pair : pairs) {
        std::map<Path, int>& rivals = places[pair->sides[0].path];
        const int place = rivals.try_emplace(pair->sides[1].path, int(rivals.size())).first->second;
        groups[{pair->sides[0].path, place / candidatesAtOnce}].push_back(pair);
    }
    FilmRows all;
    for (auto& [reference, frames] : groups) {
        std::ranges::stable_sort(frames, {},
                                 [](const PairResult* pair) { return pair->sides[0].part.frame; });
        const Stretches stretches = stretchesOf({frames.begin(), frames.end()}, engine, int(places.size()));
        const std::size_t first = all.rows.size();
        all.rows.resize(first + stretches.starts.size());
        for (PairResult* pair : frames)
            all.rows[first + stretches.holding(pair->sides[0].part.frame)].push_back(pair);
        all.atOnce = std::max(all.atOnce, stretches.atOnce);
    }
    return all;
}

} // namespace

void measureAll(std::vector<Candidate>& candidates, const MeasureSettings& settings,
                const CommandEngine& engine, const OpenSources& open,
                const std::function<Path(const PairResult&)>& mapOf,
                const std::function<void(const BatchProgress&)>& progress) {
    engine.require();
    std::vector<PairResult*> pictures;
    std::vector<PairResult*> frames;
    for (Candidate& candidate : candidates)
        for (PairResult& pair : candidate.pairs)
            if (pair.isPending())
                (pair.isOfFilms ? frames : pictures).push_back(&pair);
    const Rows rows = rowsOfPictures(pictures);

    std::mutex mutex;
    BatchProgress state{0, int(rows.size() + frames.size())};
    const auto didOne = [&] {
        const std::scoped_lock lock(mutex);
        ++state.done;
        progress(state);
    };

    std::vector<PairMeasurer> team{{settings, engine, open}};
    while (std::ssize(team) < texel::usableCores())
        team.emplace_back(settings, engine);
    texel::parallelFor(int(rows.size()), [&](int row, int worker) {
        team[worker].measureRow(rows[row], mapOf);
        didOne();
    });

    const FilmRows films = rowsOfFilms(frames, engine);
    const auto measureStretch = [&](int row, int) {
        engine.lend([&](const CommandEngine& own) {
            PairMeasurer(settings, own).measureRow(films.rows[row], mapOf, didOne);
        });
    };
    texel::parallelFor(int(films.rows.size()), measureStretch, films.atOnce);
}

} // namespace texelview
