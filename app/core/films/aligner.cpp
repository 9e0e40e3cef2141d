#include "core/films/aligner.h"

#include "core/films/stretches.h"

#include <texel/parallel.h>

namespace texelview {

using namespace texel;

namespace {

Frame frameOn(const Engine& engine, Source& source, const io::Part& part, int frame,
              const std::stop_token& stop) {
    io::ReadOptions options = part.at(frame, part.layer).reading(stop);
    options.engine = engine;
    return source.read(options);
}

} // namespace

bool areFilms(const io::FileInfo& a, const io::FileInfo& b) {
    const auto isFilm = [](const io::FileInfo& info) {
        return info.video ||
               (info.frameCount > 1 && info.layers.size() < 2 && io::frameAxesOf(info.axes).size() < 2);
    };
    return (a.video || b.video) && isFilm(a) && isFilm(b);
}

Fingerprint fingerprintOf(const Frame& frame, const Engine& engine) {
    const Surface luma = frame.lumaOn(engine);
    return texel::fingerprintOf(engine, luma ? luma : frame.on(engine));
}

std::vector<Fingerprint> Aligner::fingerprintsOf(const ImageRequest& film, int mostFrames) const {
    const io::FileInfo info = film.open()->describe(film.part.at(1, film.part.layer).reading(stop_));
    std::vector<int> costs(std::min(info.frameCount, mostFrames));
    for (int frame = 1; int& cost : costs)
        cost = costOfStart(info, frame++);
    std::vector<int> starts = cheapestStarts(costs, stretchesAtOnce({info}, engine_));
    starts.push_back(int(costs.size()));

    std::vector<Fingerprint> prints(costs.size());
    parallelFor(int(starts.size()) - 1, [&](int stretch, int) {
        engine_.lend([&](const CommandEngine& own) {
            const std::shared_ptr<Source> source = film.open();
            for (int i = starts[stretch]; i < starts[stretch + 1]; ++i)
                prints[i] =
                    fingerprintOf(frameOn(own.steady(), *source, film.part, i + 1, stop_), own.steady());
        });
    });
    return prints;
}

FrameMatch Aligner::match(const ImageRequest& reference, const ImageRequest& film, int mostFrames) {
    if (const std::pair wanted{reference.path, mostFrames}; wanted != reference_) {
        prints_ = fingerprintsOf(reference, mostFrames);
        reference_ = wanted;
    }
    return matchFrames(prints_, fingerprintsOf(film, mostFrames));
}

std::shared_ptr<const FilmAlignment> Aligner::align(const ImageRequest& reference, const ImageRequest& film,
                                                    bool resizes) {
    FilmAlignment found{match(reference, film)};
    const int middle = found.nearestTo((int(prints_.size()) + 1) / 2);
    engine_.lend([&](const CommandEngine& own) {
        const Subjects frames{
            {{frameOn(own.steady(), *reference.open(), reference.part, found.referenceFor(middle), stop_)},
             {frameOn(own.steady(), *film.open(), film.part, middle, stop_)}}};
        found.shift = FramePair(own.steady(), frames, {.resizesB = resizes, .aligns = true}, {}, stop_)
                          .pixels()
                          .shift()
                          .value_or(Point{});
    });
    return std::make_shared<const FilmAlignment>(std::move(found));
}

} // namespace texelview
