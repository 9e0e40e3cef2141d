#include "model/browse/read_ahead.h"

namespace texelview {

using namespace texel;

ReadAhead::ReadAhead(Stage& stage) : stage_(stage) {
    include({&pause_, &reading_, &drawing_});
}

void ReadAhead::prepare(const Forecast& forecast) {
    const bool isOtherWork = forecast.places != forecast_.places || stage_.engine() != engine_;
    forecast_ = forecast;
    engine_ = stage_.engine();
    if (isOtherWork)
        read();
    pause_.restart();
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
                ImageRequest request = requests[i];
                request.source = request.open();
                const std::optional<Frame> known = cache_.find(request);
                if (known ? bool(known->readyOn(engine))
                          : !FrameCache::hasRoomFor(
                                request.source->describe(request.part.reading(context.stop)), i + 2))
                    continue;
                cache_.readyOn(engine, request, context.stop);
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
            contents.push_back({image                       ? DisplayImage::of(image->readyOn(*engine_))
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
