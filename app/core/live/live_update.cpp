#include "core/live/live_update.h"
#include <texel/statistics.h>

#include "io/codecs/array/array_reader.h"

#include <texel/stack.h>

#include <cstring>

namespace texelview {

using namespace texel;

namespace {

/// Of the sender's array, in the order in which its elements came.
io::ArrayLayout layoutOf(const LiveContents& contents) {
    const io::Axes& axes = contents.axes;
    const Format& format = contents.parts[0].format();
    io::ArrayLayout layout{format.depth, false, io::shapeOf(axes), std::vector<std::int64_t>(axes.size())};
    std::int64_t frames = contents.frameSize().pixels() * format.channels;
    for (auto i = std::ssize(axes) - 1; i >= 0; --i) {
        const io::Axis& axis = axes[i];
        layout.strides[i] = axis.indexesFrames   ? std::exchange(frames, frames * axis.length)
                            : axis.letter == 'Y' ? contents.frameSize().width * format.channels
                            : axis.letter == 'X' ? format.channels
                                                 : 1;
    }
    return layout;
}

} // namespace

std::size_t LiveContents::bytes() const {
    std::size_t total = 0;
    for (const Surface& part : parts)
        total += std::size_t(part.size().pixels()) * part.format().pixelBytes();
    return total;
}

int framesPerStrip(Size frame) {
    return int(
        std::max<std::int64_t>(std::min<std::int64_t>(32768 / frame.height, (1 << 24) / frame.pixels()), 1));
}

std::shared_ptr<LiveUpdate> LiveUpdate::withAxes(const QString& letters) {
    const std::scoped_lock lock(mutex_);
    if (renamed_ && io::lettersOf(renamed_->contents_.axes) == letters)
        return renamed_;
    std::vector<std::byte> elements;
    for (const Surface& part : contents_.parts) {
        const Image strip = contents_.engine.download(part);
        elements.insert(elements.end(), strip.row(0), strip.row(0) + strip.bytes());
    }
    io::ArrayReader array(layoutOf(contents_), letters,
                          [&](std::int64_t offset, void* data, std::size_t bytes) {
                              std::memcpy(data, &elements[offset], bytes);
                          });
    LiveContents next{contents_.engine, {}, contents_.isBoolean, array.axes(), io::AxesOrigin::User,
                      contents_.overlay};
    Format format = contents_.parts[0].format();
    format.channels = array.channels();
    format.hasAlpha = !format.isData() && format.channels % 2 == 0;
    format.channelNames = {format.channels == 1 && format.isData() ? "Y" : ""};
    const auto [width, height] = array.size();
    Image frame(array.size(), format);
    for (int first = 0, frames = io::frameCountOf(next.axes), most = framesPerStrip(array.size());
         first < frames; first += most) {
        Image strip({width, height * std::min(most, frames - first)}, format);
        for (int i = 0; i * height < strip.height(); ++i) {
            array.read(first + i + 1, 0, frame);
            strip.paste(frame, {0, i * height});
        }
        next.parts.push_back(next.engine.upload(std::move(strip).frozen()));
    }
    return renamed_ = std::make_shared<LiveUpdate>(name_, number_, std::move(next));
}

std::vector<Surface> LiveUpdate::stripsOn(const Engine& engine) const {
    return engine == contents_.engine && !contents_.axes.empty() ? contents_.parts : std::vector<Surface>();
}

Frame LiveUpdate::read(const io::ReadOptions& options) {
    const auto& [engine, parts, isBoolean, axes, axesOrigin, overlay, host] = contents_;
    if (!axes.empty() && std::ssize(axes) == options.axes.size() && options.axes != io::lettersOf(axes))
        return withAxes(options.axes)->read(options);
    QStringList layers;
    for (const Surface& part : parts)
        if (!part.format().layer.empty())
            layers << QString::fromStdString(part.format().layer);
    const io::Part part =
        io::Part::of(options).at(std::min(options.frame, io::frameCountOf(axes)),
                                 layers.contains(options.layer) ? options.layer : QString());
    const Size size = contents_.frameSize();
    const int most = parts[0].size().height / size.height;
    const auto index =
        layers.isEmpty() ? (part.frame - 1) / most : std::max<qsizetype>(layers.indexOf(options.layer), 0);
    const Surface pixels = parts[index].size() == size
                               ? parts[index]
                               : partOf(engine, parts[index],
                                        {0, (part.frame - 1) % most * size.height, size.width, size.height});

    Frame frame{{io::infoOf(placeOf(pixels), pixels.format())},
                shared_from_this(),
                {},
                part,
                revision(),
                {},
                Upload{engine, pixels}};
    frame.info.format = "live";
    frame.info.frameCount = io::frameCountOf(axes);
    frame.info.layers = layers;
    frame.info.layer = layers.value(index);
    if (!axes.empty())
        std::tie(frame.info.axes, frame.info.axesOrigin) = std::tie(axes, axesOrigin);
    frame.metadata.isBoolean = isBoolean;
    frame.overlay = overlay;
    if (traitsOf(pixels.format().depth).isFloat)
        for (const ChannelStatistics& each : statistics(engine, pixels))
            frame.nonFinitePixels = std::max(frame.nonFinitePixels, each.nans + each.infinities);
    return frame;
}

} // namespace texelview
