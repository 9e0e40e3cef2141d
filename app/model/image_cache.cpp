#include "model/image_cache.h"

namespace texelview {

std::optional<LoadedImage> ImageCache::find(const QString& path) {
    const FileStamp stamp = stampOf(path);
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(images_, path, &LoadedImage::path);
    if (found == images_.end() || found->stamp != stamp)
        return {};
    images_.splice(images_.begin(), images_, found);
    return images_.front();
}

void ImageCache::add(const LoadedImage& image) {
    const std::scoped_lock lock(mutex_);
    images_.remove_if([&](const LoadedImage& old) { return old.path == image.path; });
    images_.push_front(image);
    // Small images cost little memory but an array each.
    constexpr int mostImages = 32;
    std::size_t total = 0;
    int count = 0;
    images_.remove_if([&](const LoadedImage& kept) {
        return (total += costOf(kept.file.info)) > budget_ || ++count > mostImages;
    });
}

} // namespace texelview
