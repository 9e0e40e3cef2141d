#include "model/browse/read_ahead.h"

namespace texelview {

using namespace texel;

ReadAhead::ReadAhead(Workspace& workspace) : workspace_(workspace) {
    // Not during a drag, which would outdate each frame at once.
    pause_.setSingleShot(true);
    pause_.setInterval(50);
    connect(&pause_, &QTimer::timeout, this, &ReadAhead::draw);
}

void ReadAhead::prepare(const Plan& plan) {
    const bool hasMoved = std::exchange(plan_, plan).places != plan.places;
    if (std::exchange(engine_, workspace_.engines().engine()) != workspace_.engines().engine() || hasMoved)
        read();
    pause_.start();
}

void ReadAhead::cancel() {
    plan_ = {};
    reading_.cancel();
    drawing_.cancel();
    workspace_.framesAhead().keepOnly({});
}

void ReadAhead::read() {
    Paths paths;
    for (const Paths& place : plan_.places)
        paths << place;
    if (!engine_)
        return;
    reading_.start([this, paths, engine = *engine_](const JobContext& context) {
        for (int i = 0; i < paths.size() && !context.stop.stop_requested(); ++i) {
            try {
                std::optional<LoadedImage> image = cache_.find(paths[i]);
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
    std::vector<Drawing> drawings;
    for (const Paths& place : engine_ ? plan_.places : QList<Paths>()) {
        std::vector<Subject> subjects;
        for (const Side& side : workspace_.sidesShown()) {
            const auto index = std::ranges::find(plan_.documents, side.document) - plan_.documents.begin();
            const auto image = index < place.size() ? cache_.find(place[index]) : std::nullopt;
            subjects.push_back({image                  ? Picture::of(image->uploadOn(*engine_))
                                : index < place.size() ? Picture{}
                                                       : side.picture()});
        }
        if (plan_.view.mode != ViewMode::Difference &&
            std::ranges::all_of(subjects, [](const Subject& s) { return bool(s.picture); }))
            drawings.push_back({*engine_, plan_.frameSize,
                                layOut(plan_.frameSize, plan_.view, subjects).enginePanes(), plan_.look});
    }
    FramesAhead& frames = workspace_.framesAhead();
    frames.keepOnly(drawings);
    std::erase_if(drawings, [&](const Drawing& drawing) { return bool(frames.find(drawing)); });
    drawing_.start([this, drawings](const JobContext& context) {
        for (const Drawing& drawing : drawings)
            if (!context.stop.stop_requested())
                context.deliverAnyway([this, drawing, surface = drawing.render()] {
                    workspace_.framesAhead().add(drawing, surface);
                });
    });
}

} // namespace texelview
