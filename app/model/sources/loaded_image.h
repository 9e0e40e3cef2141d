#pragma once

#include "model/sources/image_source.h"
#include "model/view/display_range.h"

#include <texel/engine.h>

namespace texelview {

/// A frame of a source, as it was read. Unless it isHeld(), the host keeps it, and it outlives the GPU.
struct LoadedImage {
    std::shared_ptr<ImageSource> source;
    /// Empty if it comes from no file.
    Path path;
    int frame = 1;
    QString layer;
    io::ImageFile file;
    Opening opening = Opening::None;
    /// The source's revision.
    FileStamp stamp;
    /// An upload that was made ahead of time, and its engine.
    std::optional<std::pair<texel::Engine, texel::Surface>> uploaded;
    /// Why a file met while browsing cannot be shown; it then has no pixels.
    QString failure;
    /// It was asked for so, whatever the file says.
    bool asData = false;

    io::ReadOptions part() const { return {.frame = frame, .layer = layer, .asData = asData}; }
    /// Its pixels are only in `uploaded`, as a live image's are.
    bool isHeld() const { return file.image.memoryKind() == texel::MemoryKind::Device; }
    /// With its pixels on the host, wherever they lie.
    io::ImageFile fileOnHost() const;

    /// Empty unless it was uploaded to this engine.
    texel::Surface uploadOn(const texel::Engine& engine) const {
        return uploaded && uploaded->first == engine ? uploaded->second : texel::Surface{};
    }
};

LoadedImage loadImage(const std::shared_ptr<ImageSource>& source, const io::ReadOptions& options);
LoadedImage loadImage(const Path& path, const io::ReadOptions& options);

LoadedImage unreadableImage(const Path& path, const io::ReadOptions& part, const QString& message);
LoadedImage pastedImage(texel::Image pixels);
LoadedImage pastedImage(io::ImageFile file);
/// From the contents of a file with that extension, which it keeps.
LoadedImage encodedImage(const QByteArray& contents, const QString& extension,
                         const io::ReadOptions& options);
/// A name under which a pasted image can be kept: each has its own.
Path pastedFileName(const LoadedImage& image);
/// To a path that ends in that name.
void writePasted(const Path& path, const LoadedImage& image);

} // namespace texelview
