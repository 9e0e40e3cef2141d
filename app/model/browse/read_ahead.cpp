#include "model/browse/read_ahead.h"

namespace texelview {

using namespace texel;

ReadAhead::ReadAhead(Stage& stage) : stage_(stage) {
    // Not during a drag, which would outdate each frame at once.
    pause_.setSingleShot(true);
    pause_.setInterval(50);
    connect(&pause_, &QTimer::timeout, this, &ReadAhead::draw);
}

void ReadAhead::prepare(const Forecast& forecast) {
    const bool hasMoved = std::exchange(forecast_, forecast).places != forecast.places;
    if (std::exchange(engine_, stage_.engine()) != stage_.engine() || hasMoved)
        read();
    pause_.start();
}

void ReadAhead::cancel() {
    forecast_ = {};
    reading_.cancel();
    drawing_.cancel();
    stage_.framesAhead().keepOnly({});
}

void ReadAhead::read() {
    std::vector<ImageRequest> requests;
    for (const auto& place : forecast_.places)
        requests.insert(requests.end(), place.begin(), place.end());
    if (!engine_)
        return;
    reading_.start([this, requests, engine = *engine_](const JobContext& context) {
        for (int i = 0; i < std::ssize(requests) && !context.stop.stop_requested(); ++i) {
            try {
                io::ReadOptions part = requests[i].part();
                part.stop = context.stop;
                std::optional<LoadedImage> image = cache_.find(requests[i]);
                if (image ? bool(image->uploadOn(engine))
                          : !ImageCache::hasRoomFor(io::readInfo(requests[i].path, part), i + 2))
                    continue;
                if (!image)
                    image = loadImage(requests[i].path, part);
                image->uploaded = {engine, engine.upload(image->file.image)};
                cache_.add(*image);
                context.deliver([this] { draw(); });
            } catch (const std::exception&) { // Reported if the user gets there.
            }
        }
    });
}

void ReadAhead::draw() {
    std::vector<FrameRequest> requests;
    for (const auto& place : engine_ ? forecast_.places : decltype(forecast_.places)()) {
        std::vector<PaneContent> contents;
        for (const ImageVersion& side : stage_.sidesShown()) {
            const auto index =
                std::ranges::find(forecast_.documents, side.document) - forecast_.documents.begin();
            const auto image = index < std::ssize(place) ? cache_.find(place[index]) : std::nullopt;
            contents.push_back({image                       ? DisplayImage::of(image->uploadOn(*engine_))
                                : index < std::ssize(place) ? DisplayImage{}
                                                            : side.picture()});
        }
        // A grid is laid out around its scores.
        if (forecast_.view.mode != ViewMode::Difference && forecast_.view.mode != ViewMode::Grid &&
            std::ranges::all_of(contents, [](const PaneContent& s) { return bool(s.picture); }))
            requests.push_back({*engine_, forecast_.frameSize,
                                layOut(forecast_.frameSize, forecast_.view, contents).enginePanes(),
                                forecast_.look});
    }
    FramesAhead& frames = stage_.framesAhead();
    frames.keepOnly(requests);
    std::erase_if(requests, [&](const FrameRequest& request) { return bool(frames.find(request)); });
    drawing_.start([this, requests](const JobContext& context) {
        for (const FrameRequest& request : requests)
            if (!context.stop.stop_requested())
                context.deliverAnyway([this, request, surface = request.render()] {
                    stage_.framesAhead().add(request, surface);
                });
    });
}

} // namespace texelview
