#include "model/browse/rewinder.h"

#include <texel/parallel.h>

namespace texelview {

Rewinder::Rewinder(const ImageSet& images, const EngineHost& engines) : images_(images), engines_(engines) {
    include({&job_});
    connect(&images, &ImageSet::imageChanged, this, &Rewinder::follow);
    connect(&images, &ImageSet::listChanged, this, [this] { readers_.clear(); });
}

void Rewinder::follow() {
    // About what a held key takes while two seconds of video are decoded.
    constexpr int framesAhead = 10;
    const int frame = images_.leader() ? images_.leader()->image().part.frame : 0;
    const bool steppedBack = frame == lastFrame_ - 1;
    lastFrame_ = frame;
    if (!steppedBack || job_.isRunning() || !engines_.engine())
        return;

    std::vector<ImageRequest> requests;
    for (const Document* document : images_.pictures()) {
        const Frame& image = document->image();
        if (!image.video || image.path.isEmpty())
            continue;
        std::shared_ptr<Source>& reader = readers_[image.path];
        reader = reader ? reader : std::make_shared<FileSource>(image.path);
        requests.push_back(
            {image.path, {}, image.part.at(std::max(image.part.frame - framesAhead, 1), {}), reader});
    }
    if (requests.empty())
        return;
    job_.start([requests, engine = *engines_.engine()](const JobContext& context) {
        texel::parallelFor(int(requests.size()), [&](int i, int) {
            io::ReadOptions options = requests[i].part.reading(context.stop);
            std::tie(options.engine, options.keepsNeighbours) = std::pair(engine, true);
            requests[i].source->read(options);
        });
    });
}

} // namespace texelview
