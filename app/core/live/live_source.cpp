#include "core/live/live_source.h"
#include <texel/statistics.h>

namespace texelview {

using namespace texel;

namespace {

std::size_t bytesOf(const std::vector<Surface>& parts) {
    std::size_t total = 0;
    for (const Surface& part : parts)
        total += std::size_t(part.size().pixels()) * part.format().pixelBytes();
    return total;
}

} // namespace

LiveSource::LiveSource(QString name, Contents contents)
    : name_(std::move(name)), bytes_(bytesOf(contents.parts)), contents_(std::move(contents)) {}

void LiveSource::change(const Engine& engine, const std::function<void(Contents&)>& edit) {
    const std::scoped_lock lock(mutex_);
    if (engine != contents_.engine) {
        std::vector<Surface> moved = contents_.parts;
        for (Surface& part : moved)
            part = engine.upload(contents_.engine.download(part).frozen());
        contents_ = {engine, moved, contents_.isBoolean};
    }
    edit(contents_);
    bytes_ = bytesOf(contents_.parts);
    ++changes_;
}

void LiveSource::replace(const Engine& engine, const std::function<void(Contents&)>& make) {
    const std::scoped_lock lock(mutex_);
    Contents next = engine == contents_.engine ? contents_ : Contents{engine};
    make(next);
    contents_ = std::move(next);
    bytes_ = bytesOf(contents_.parts);
    ++changes_;
}

LiveSource::Contents LiveSource::contents() const {
    const std::scoped_lock lock(mutex_);
    return contents_;
}

std::size_t LiveSource::bytes() const {
    return bytes_;
}

Frame LiveSource::read(const io::ReadOptions& options) {
    std::unique_lock lock(mutex_);
    const std::vector<Surface>& parts = contents_.parts;
    QStringList layers;
    for (const Surface& part : parts)
        if (!part.format().layer.empty())
            layers << QString::fromStdString(part.format().layer);
    // The sender may have taken away the part that was shown.
    const int frames = layers.isEmpty() ? int(parts.size()) : 1;
    const auto index = layers.isEmpty() ? std::min(options.frame, frames) - 1
                                        : std::max<qsizetype>(layers.indexOf(options.layer), 0);
    const Upload upload{contents_.engine, parts[index]};
    const io::Part part{std::min(options.frame, frames),
                        layers.contains(options.layer) ? options.layer : QString()};
    Frame frame{{io::infoOf(placeOf(upload.surface), upload.surface.format())},
                shared_from_this(),
                {},
                part,
                revision(),
                {},
                upload};
    frame.info.format = "live";
    frame.info.frameCount = frames;
    frame.info.layers = layers;
    frame.info.layer = layers.value(index);
    frame.metadata.isBoolean = contents_.isBoolean;
    lock.unlock();
    if (traitsOf(frame.info.pixelFormat.depth).isFloat)
        for (const ChannelStatistics& each : statistics(upload.engine, upload.surface))
            frame.nonFinitePixels = std::max(frame.nonFinitePixels, each.nans + each.infinities);
    return frame;
}

} // namespace texelview
