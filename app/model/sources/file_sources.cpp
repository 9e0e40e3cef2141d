#include "model/sources/file_sources.h"

#include "base/messages.h"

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

Path SequenceSource::fileOf(int frame) const {
    if (frame < 1 || frame > files_.size())
        refuse(QString("there is no frame %1; the sequence has %2").arg(frame).arg(files_.size()));
    return files_[frame - 1].absolute();
}

io::ImageFile SequenceSource::read(const io::ReadOptions& options) {
    io::ReadOptions ofFile = options;
    ofFile.frame = 1;
    io::ImageFile file = FileSource(fileOf(options.frame)).read(ofFile);
    file.info.frameCount = int(files_.size());
    return file;
}

} // namespace texelview
