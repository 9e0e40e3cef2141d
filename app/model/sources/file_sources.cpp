#include "model/sources/file_sources.h"

#include <texel/memory.h>

namespace texelview {

io::ImageFile FileSource::read(const io::ReadOptions& options) {
    const std::scoped_lock lock(mutex_);
    if (const FileStamp now = stampOf(path_); !reader_ || now != opened_) {
        reader_.emplace(path_, options.stop);
        opened_ = now;
    }
    const io::FileInfo info = reader_->info(options);
    io::ImageFile file;
    texel::withHostMemory(2 * info.size.pixels() * info.pixelBytes(), options.stop,
                          [&] { file = reader_->read(options); });
    if (info.frameCount == 1)
        reader_.reset();
    return file;
}

} // namespace texelview
