#include "core/sources/reading.h"
#include "core/sources/numbered_files.h"

#include "base/messages.h"

#include <texel/statistics.h>

#include <future>
#include <numeric>
#include <texel/view.h>

namespace texelview {

using namespace texel;

namespace {

Frame readRequested(const ImageRequest& request, Unreadable unreadable, io::ReadOptions options) {
    const std::shared_ptr<Source> source = request.open();
    io::Part part = request.part;
    if (request.overlay)
        part = partForOverlay(source->describe(part.at(1, {}).reading(options.stop)), part, *request.overlay);
    std::tie(options.frame, options.takenAs, options.axes, options.update, options.raw) =
        std::tie(part.frame, part.takenAs, part.axes, part.update, part.raw);
    // While browsing, the layer is only a wish.
    if (const QString& layer = request.part.layer;
        unreadable != Unreadable::Show || layer.isEmpty() || source->describe(options).layers.contains(layer))
        options.layer = layer;
    return readFrame(source, options);
}

} // namespace

std::shared_ptr<Source> ImageRequest::open() const {
    if (source)
        return source;
    if (auto files = NumberedFiles::in(path))
        return files;
    return std::make_shared<FileSource>(path);
}

io::Part partForOverlay(const io::FileInfo& info, io::Part part, const OverlayStyle& style) {
    if (info.isIndexed && part.takenAs == io::TakenAs::ByFile)
        part.takenAs = io::TakenAs::Data;
    const bool mayBeFlow = info.pixelFormat.channels == 2 && traitsOf(info.pixelFormat.depth).isFloat;
    if (info.axesOrigin == io::AxesOrigin::Guess && io::lettersOf(info.axes) == "CYX" &&
        !(style.kind ? style.kind == OverlayKind::Flow : mayBeFlow))
        part.axes = "NYX";
    return part;
}

Opening openingOf(const Frame& frame) {
    const Format& format = frame.info.pixelFormat;
    const bool isFloat = traitsOf(format.depth).isFloat;
    // A dark scene is meant to be dark.
    if (frame.video)
        return Opening::None;
    if (format.shownRange)
        return Opening::Window;
    if (frame.metadata.isBoolean)
        return Opening::ZeroToOne;
    const bool mayBeClasses =
        !format.isData() && format.depth == Depth::U8 && frame.info.channelNames.size() == 1;
    if (!format.isData() && !mayBeClasses && (format.depth != Depth::U16 || format.storedWhite != 0))
        return Opening::None;
    if (format.isData() && !isFloat && format.depth != Depth::U8 && !format.mayBePicture)
        return Opening::Auto;
    const Engine engine = frame.onEngine ? frame.onEngine->engine : Engine::cpu();
    const Surface image = frame.on(engine);
    Interval values{0, 0};
    for (const ChannelStatistics& each : statistics(engine, image))
        if (!format.isAlpha(each.channel))
            values = {std::min(values.low, each.least), std::max(values.high, each.most)};
    // Class numbers start at 0, and would all look black.
    if (mayBeClasses)
        return values.high > 0 && values.high <= 40 && statistics(engine, image)[0].least == 0
                   ? Opening::Auto
                   : Opening::None;
    const bool isDim = values.high > 0 && values.high <= typeRange(format).high / (isFloat ? 16 : 4);
    if (!isFloat || (values.low >= 0 && values.high <= 1))
        return isDim ? Opening::Auto : isFloat && !format.layer.empty() ? Opening::ZeroToOne : Opening::None;
    // Light has a few highlights, and distances lie above 1 nearly everywhere.
    const auto isMostlyLight = [&] {
        const std::vector<double> halves = valueHistogram(engine, image, {{0, 2}}, 2)[0];
        return halves[0] > halves[1];
    };
    return format.mayBePicture && values.low >= 0 && isMostlyLight() ? Opening::None : Opening::Auto;
}

Frame readFrame(const std::shared_ptr<Source>& source, const io::ReadOptions& options) {
    Frame frame = source->read(options);
    frame.opening = openingOf(frame);
    return frame;
}

Frame unreadableFrame(const ImageRequest& request, const QString& message) {
    const auto source = std::make_shared<FileSource>(request.path);
    Frame frame{{}, source, request.path.absolute(), request.part, source->revision()};
    const QString name = request.path.shown() + ": ";
    frame.failure = message.startsWith(name) ? message.mid(name.size()) : message;
    return frame;
}

Frame lostFrame(const Frame& last, const Frame& unreadable) {
    Frame lost{{last.info, last.metadata}, last.source, last.path, unreadable.part, last.revision};
    lost.failure = unreadable.failure;
    return lost;
}

void forEachBand(Source& source, io::ReadOptions options, const std::function<void(const Frame&)>& take) {
    constexpr std::int64_t bandPixels = 1 << 22;
    const io::FileInfo info = source.describe(options);
    const auto [width, height] = info.size;
    if (info.tile.height == 0 || info.size.pixels() <= 4 * bandPixels)
        return take(source.read(options));
    const int rows = std::max(int(bandPixels / width / info.tile.height), 1) * info.tile.height;
    for (int top = 0; top < height; top += rows) {
        options.region = {0, top, width, std::min(rows, height - top)};
        take(source.read(options));
    }
}

io::Recipe withStepFiles(io::Recipe recipe, QStringList& failures) {
    for (Step& step : recipe.steps) {
        try {
            io::loadStepFile(step);
        } catch (const std::exception&) {
            if (step.enabled)
                failures << messageOf(std::current_exception());
            step.enabled = false;
        }
    }
    return recipe;
}

std::vector<Opened> readAll(const std::vector<ImageRequest>& requests, Unreadable unreadable,
                            const io::ReadOptions& options, QStringList& failures) {
    constexpr int atOnce = 4;
    const int count = int(requests.size());
    std::vector<std::atomic<int>> percents(count);
    const auto report = [&](int i, double fraction) {
        percents[i] = int(fraction * 100);
        if (options.progress)
            options.progress(std::accumulate(percents.begin(), percents.end(), 0.0) / (100 * count));
    };
    std::vector<std::shared_future<Frame>> reads;
    const auto startNext = [&] {
        const int next = int(reads.size());
        const auto twin =
            std::ranges::find_if(requests, std::bind_front(&ImageRequest::readsSameAs, &requests[next])) -
            requests.begin();
        io::ReadOptions own = options;
        own.progress = std::bind_front(report, next);
        reads.push_back(twin < next ? reads[twin]
                                    : std::async(std::launch::async | std::launch::deferred, readRequested,
                                                 requests[next], unreadable, own)
                                          .share());
    };
    std::vector<Opened> images;
    for (int i = 0; i < count; ++i) {
        while (std::ssize(reads) < std::min(i + atOnce, count))
            startNext();
        Frame frame;
        try {
            frame = reads[i].get();
        } catch (const std::exception&) {
            frame = unreadableFrame(requests[i], messageOf(std::current_exception()));
            if (unreadable == Unreadable::Report) {
                failures << messageOf(std::current_exception());
                continue;
            }
        }
        images.push_back({i, frame, withStepFiles(requests[i].recipe, failures), requests[i].label,
                          requests[i].look, requests[i].originalLook, requests[i].overlay});
    }
    return images;
}

} // namespace texelview
