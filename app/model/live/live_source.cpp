#include "model/live/live_source.h"
#include <QDateTime>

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
    : name_(std::move(name)), started_(QDateTime::currentMSecsSinceEpoch()), bytes_(bytesOf(contents.parts)),
      contents_(std::move(contents)) {}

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

FileStamp LiveSource::revision(int) const {
    return {.inode = changes_, .seconds = started_ / 1000, .nanoseconds = started_ % 1000 * 1'000'000};
}

io::ImageFile LiveSource::read(const io::ReadOptions& options) {
    HeldImage image = held(options).value();
    image.file.image = image.engine.download(image.surface).frozen();
    return image.file;
}

std::optional<HeldImage> LiveSource::held(const io::ReadOptions& options) {
    const std::scoped_lock lock(mutex_);
    const std::vector<Surface>& parts = contents_.parts;
    QStringList layers;
    for (const Surface& part : parts)
        if (!part.format().layer.empty())
            layers << QString::fromStdString(part.format().layer);
    // The sender may have taken away the part that was shown.
    const int frames = layers.isEmpty() ? int(parts.size()) : 1;
    const auto index = layers.isEmpty() ? std::min(options.frame, frames) - 1
                                        : std::max<qsizetype>(layers.indexOf(options.layer), 0);
    io::ImageFile file = io::fileHolding(io::imageWithoutPixels(parts[index].size(), parts[index].format()));
    file.info.format = "live";
    file.info.frameCount = frames;
    file.info.layers = layers;
    file.info.layer = layers.value(index);
    file.info.holdsNumbers = file.info.isData;
    file.metadata.isBoolean = contents_.isBoolean;
    return HeldImage{contents_.engine, parts[index], file, revision(1)};
}

} // namespace texelview
