#include "core/sources/file_source.h"

namespace texelview {

io::ImageReader& FileSource::reader(const std::stop_token& stop) {
    if (const Revision now = revision(); !reader_ || now != opened_) {
        reader_.emplace(path_, stop);
        opened_ = now;
    }
    return *reader_;
}

void FileSource::close() {
    const std::scoped_lock lock(mutex_);
    reader_.reset();
}

io::FileInfo FileSource::describe(const io::ReadOptions& options) {
    return withReader(options.stop, [&](io::ImageReader& file) { return file.info(options); });
}

Frame FileSource::read(const io::ReadOptions& options) {
    const std::scoped_lock lock(mutex_);
    const io::FileInfo info = reader(options.stop).info(options);
    const texel::Size size = options.region ? options.region->size() : info.size;
    io::ImageFile file;
    const bool makesImage = !info.video || !options.engine;
    texel::withHostMemory(makesImage ? 2 * size.pixels() * info.pixelFormat.pixelBytes() : 0, options.stop,
                          [&] { file = reader_->read(options); });
    // Some decoders hold as much memory as the image.
    if (info.frameCount == 1 && !options.region && !(options.walksLayers && info.layers.size() > 1))
        reader_.reset();
    return {file, shared_from_this(), absolute_, io::Part::of(options), opened_, file.image};
}

} // namespace texelview
