#include "core/films/aligner.h"
#include "base/messages.h"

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

/// Empty if the work went well. Only what is wrong with a file is kept back.
QString whyUnread(const std::function<void()>& work) {
    try {
        work();
        return {};
    } catch (const Error&) {
        if (isA<Cancelled>(std::current_exception()) || isA<DeviceError>(std::current_exception()))
            throw;
        return messageOf(std::current_exception());
    }
}

} // namespace

bool areFilms(const io::FileInfo& a, const io::FileInfo& b) {
    const auto isFilm = [](const io::FileInfo& info) {
        return info.video ||
               (info.frameCount > 1 && info.layers.size() < 2 && io::frameAxesOf(info.axes).size() < 2);
    };
    return (a.video || b.video) && isFilm(a) && isFilm(b);
}

Fingerprint fingerprintOf(const Frame& frame, const Engine& engine, QPointF margins) {
    const Surface luma = frame.lumaOn(engine);
    const auto [width, height] = frame.info.size;
    const Rect part = intersection(Rect::of({width, height}), {qRound(margins.x() * width),
                                                               qRound(margins.y() * height), width, height});
    return texel::fingerprintOf(engine, luma ? luma : frame.on(engine), part);
}

Aligner::Prints Aligner::fingerprintsOf(const ImageRequest& film, int mostFrames, QPointF margins) const {
    const io::FileInfo info = film.open()->describe(film.part.at(1, film.part.layer).reading(stop_));
    std::vector<int> costs(std::min(info.frameCount, mostFrames));
    for (int frame = 1; int& cost : costs)
        cost = costOfStart(info, frame++);
    std::vector<int> starts = cheapestStarts(costs, stretchesAtOnce({info}, engine_));
    starts.push_back(int(costs.size()));

    Prints prints{std::vector(costs.size(), unknownFingerprint())};
    std::vector<QString> damages(starts.size());
    parallelFor(int(starts.size()) - 1, [&](int stretch, int) {
        engine_.lend([&](const CommandEngine& own) {
            const std::shared_ptr<Source> source = film.open();
            for (int i = starts[stretch]; i < starts[stretch + 1]; ++i) {
                const QString why = whyUnread([&] {
                    prints.frames[i] = fingerprintOf(frameOn(own.steady(), *source, film.part, i + 1, stop_),
                                                     own.steady(), margins);
                });
                damages[stretch] = damages[stretch].isEmpty() ? why : damages[stretch];
            }
        });
    });
    std::erase(damages, QString());
    prints.damage = damages.empty() ? QString() : damages[0];
    return prints;
}

FilmAlignment Aligner::match(const ImageRequest& reference, const ImageRequest& film, int mostFrames) {
    if (const std::pair wanted{reference.path, mostFrames}; wanted != reference_) {
        prints_ = fingerprintsOf(reference, mostFrames);
        reference_ = wanted;
    }
    const Prints own = fingerprintsOf(film, mostFrames);
    return {
        matchFrames(prints_.frames, own.frames), {}, prints_.damage.isEmpty() ? own.damage : prints_.damage};
}

Aligner::Shift Aligner::shiftOf(const Subjects& frames, const Engine& engine, bool resizes) const {
    // At a low bit rate, motion lags by a pixel or so. That is a loss, and gains less when it is undone.
    constexpr double leastDecibels = 1.5;
    const FramePair moved(engine, frames, {.resizesB = resizes, .aligns = true}, {}, stop_);
    const Point shift = moved.pixels().shift().value_or(Point{});
    if (shift == Point{})
        return {};
    const FramePair still(engine, frames, {.resizesB = resizes}, {}, stop_);
    const double psnr = moved.pixels().measure({}).errors.psnr;
    return psnr > still.pixels().measure({}).errors.psnr + leastDecibels ? Shift{shift, psnr} : Shift{};
}

std::vector<Aligner::Shift> Aligner::shiftsOf(const ImageRequest& reference, const ImageRequest& film,
                                              const FilmAlignment& frames, bool resizes) const {
    std::vector<Shift> shifts;
    engine_.lend([&](const CommandEngine& own) {
        const Engine& engine = own.steady();
        const std::array sources{reference.open(), film.open()};
        for (int quarter = 1; quarter < 4; ++quarter) {
            const int frame = frames.nearestTo(int(prints_.frames.size()) * quarter / 4 + 1);
            whyUnread([&] {
                const Subjects pair{
                    {{frameOn(engine, *sources[0], reference.part, frames.referenceFor(frame), stop_)},
                     {frameOn(engine, *sources[1], film.part, frame, stop_)}}};
                shifts.push_back(shiftOf(pair, engine, resizes));
            });
        }
    });
    return shifts;
}

std::shared_ptr<const FilmAlignment> Aligner::align(const ImageRequest& reference, const ImageRequest& film,
                                                    bool resizes) {
    FilmAlignment found = match(reference, film);
    const Size size = reference.open()->describe(reference.part.reading(stop_)).size;
    // Between the wrong frames, motion looks like a shift too.
    std::vector<Point> tried{Point{}};
    double best = 0;
    for (const auto& [shift, psnr] : shiftsOf(reference, film, found, resizes)) {
        if (std::ranges::count(tried, shift) > 0)
            continue;
        tried.push_back(shift);
        // It has blurred the match of the frames, which is sought again in what overlaps.
        const QPointF share(double(shift.x) / size.width, double(shift.y) / size.height);
        const FilmAlignment moved{matchFrames(fingerprintsOf(reference, io::mostFrames, -share).frames,
                                              fingerprintsOf(film, io::mostFrames, share).frames),
                                  shift, found.damage};
        const std::vector<Shift> again = shiftsOf(reference, film, moved, resizes);
        const bool holds =
            !again.empty() && std::ranges::count(again, shift, &Shift::by) == std::ssize(again);
        if (const double worst = holds ? std::ranges::min(again, {}, &Shift::psnr).psnr : 0; worst > best)
            std::tie(found, best) = std::tie(moved, worst);
    }
    return std::make_shared<const FilmAlignment>(std::move(found));
}

} // namespace texelview
