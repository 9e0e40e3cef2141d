#pragma once

#include "io/image_file.h"
#include <texel/engine.h>

namespace texelview {

struct HeldImage {
    texel::Engine engine;
    texel::Surface surface;
    /// Its image has the size and the format, and says that it is in device memory. It cannot be read.
    io::ImageFile file;
    FileStamp stamp;
};

/// The contents of a file that is not on the disk.
struct Encoding {
    QByteArray bytes;
    QString extension;
};

/// Where a document's pixels come from. Any thread may call it.
class ImageSource {
public:
    virtual ~ImageSource() = default;

    /// The file that holds a frame, counted from 1; empty if none does.
    virtual Path fileOf(int frame) const = 0;
    /// For one without a file.
    virtual QString name() const { return {}; }
    /// Changes whenever the frame does, and is cheap to ask for.
    virtual FileStamp revision(int frame) const = 0;
    virtual io::ImageFile read(const io::ReadOptions& options) = 0;

    /// What its pixels were decoded from, if it is a result of the export panel.
    virtual Encoding encoding() const { return {}; }
    /// No file and no sender can give its pixels again.
    virtual bool isOnlyCopy() const { return false; }
    /// A running program changes it, and it is never written to disk unasked.
    virtual bool isLive() const { return false; }
    /// For one whose pixels lie on an engine: what read() would give, without fetching them from there.
    virtual std::optional<HeldImage> held(const io::ReadOptions&) { return {}; }
};

} // namespace texelview
