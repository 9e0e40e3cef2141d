#include "core/films/stretches.h"

#include <algorithm>

namespace texelview {

int stretchesAtOnce(const std::vector<io::FileInfo>& films, const CommandEngine& engine) {
    // FFmpeg's decoders and the metrics have threads of their own.
    constexpr int coresPerStretch = 4;
    const int onCpu = std::max(texel::usableCores() / coresPerStretch, 1);
    int decoders = 0;
    engine.lend([&](const CommandEngine& own) {
        for (const io::FileInfo& film : films)
            if (film.video && film.video->decodersOn)
                decoders = std::max(decoders, film.video->decodersOn(own.steady()));
    });
    return std::min(decoders > 0 ? decoders : onCpu, texel::usableCores());
}

int costOfStart(const io::FileInfo& film, int frame) {
    if (!film.video)
        return frame - 1;
    const std::vector<int>& keys = film.video->keyFrames;
    const auto after = std::ranges::lower_bound(keys, frame);
    return keys.empty() ? 0 : frame - (after == keys.begin() ? 1 : after[-1]);
}

std::vector<int> cheapestStarts(const std::vector<int>& costs, int stretches) {
    // Starting a decoder on a GPU takes about as long as so many frames.
    constexpr int shortestStretch = 100;
    const int count = int(costs.size());
    stretches = std::min(stretches, count / shortestStretch);
    std::vector<int> starts{0};
    for (int i = 1; i < stretches; ++i) {
        const int length = count / stretches;
        const int even = int(std::int64_t{count} * i / stretches);
        const auto badness = [&](int place) { return costs[place] + std::abs(place - even) / 2; };
        int best = even;
        for (int place = even - length / 2 + 1; place < even + length / 2; ++place)
            best = badness(place) < badness(best) ? place : best;
        if (costs[best] < 2 * length)
            starts.push_back(best);
    }
    return starts;
}

} // namespace texelview
