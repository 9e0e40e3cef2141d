#include "core/sources/source.h"

namespace texelview {

using namespace texel;

namespace {

VideoFrame videoOn(const Engine& engine, const Frame& frame) {
    const VideoFrame& own = *frame.video;
    if (own.engine() == engine)
        return own;
    if (!own.engine().capabilities().hasOwnMemory)
        return own.copiedTo(engine);
    // The GPU that has it may have failed.
    io::ReadOptions options = frame.part.reading();
    options.engine = engine;
    return *frame.source->read(options).video;
}

} // namespace

Image Frame::pixels() const {
    if (onHost)
        return onHost;
    const Engine& engine = onEngine ? onEngine->engine : video->engine();
    return engine.download(on(engine)).frozen();
}

Surface Frame::on(const Engine& engine) const {
    if (readyOn(engine))
        return onEngine->surface;
    return video && !onHost ? videoOn(engine, *this).picture() : engine.upload(pixels());
}

Surface Frame::lumaOn(const Engine& engine) const {
    return video && video->hasLuma() ? videoOn(engine, *this).luma() : Surface{};
}

} // namespace texelview
