#pragma once

#include "model/sources/image_source.h"

#include <texel/engine.h>

namespace texelview {

/// A frame of a source, as it was read. The host keeps it, so that nothing is lost with the GPU.
struct LoadedImage {
    std::shared_ptr<ImageSource> source;
    /// Empty if it comes from no file.
    Path path;
    int frame = 1;
    QString layer;
    io::ImageFile file;
    /// The image with its NaNs and infinities painted over, if it has any.
    texel::Image marked;
    /// The source's revision.
    FileStamp stamp;
    /// An upload that was made ahead of time, and its engine.
    std::optional<std::pair<texel::Engine, texel::Surface>> uploaded;
    /// Why a file met while browsing cannot be shown; it then has no pixels.
    QString failure;

    /// Empty unless it was uploaded to this engine.
    texel::Surface uploadOn(const texel::Engine& engine) const {
        return uploaded && uploaded->first == engine ? uploaded->second : texel::Surface{};
    }
};

LoadedImage loadImage(const std::shared_ptr<ImageSource>& source, const io::ReadOptions& options);
LoadedImage loadImage(const Path& path, const io::ReadOptions& options);

LoadedImage unreadableImage(const Path& path, const QString& layer, const QString& message);
LoadedImage pastedImage(texel::Image pixels);
/// A name under which a pasted image can be kept: each has its own.
Path pastedFileName(const LoadedImage& image);

} // namespace texelview
