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
    Paths paths;
    for (const Paths& place : forecast_.places)
        paths << place;
    if (!engine_)
        return;
    reading_.start([this, paths, engine = *engine_](const JobContext& context) {
        for (int i = 0; i < paths.size() && !context.stop.stop_requested(); ++i) {
            try {
                std::optional<LoadedImage> image = cache_.find({paths[i]});
                if (image ? bool(image->uploadOn(engine))
                          : !ImageCache::hasRoomFor(io::readInfo(paths[i]), i + 2))
                    continue;
                if (!image)
                    image = loadImage(paths[i], {.stop = context.stop});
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
    for (const Paths& place : engine_ ? forecast_.places : QList<Paths>()) {
        std::vector<PaneContent> contents;
        for (const ImageVersion& side : stage_.sidesShown()) {
            const auto index =
                std::ranges::find(forecast_.documents, side.document) - forecast_.documents.begin();
            const auto image = index < place.size() ? cache_.find({place[index]}) : std::nullopt;
            contents.push_back({image                  ? DisplayImage::of(image->uploadOn(*engine_))
                                : index < place.size() ? DisplayImage{}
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
