#include "model/browse/image_cache.h"

namespace texelview {

using namespace texel;

std::optional<LoadedImage> ImageCache::find(const ImageRequest& request) {
    const FileStamp stamp = stampOf(request.path);
    const ImageRequest wanted{
        .path = request.path, .frame = request.frame, .layer = request.layer, .asData = request.asData};
    const std::scoped_lock lock(mutex_);
    const auto found =
        std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.request.readsSameAs(wanted); });
    const auto kept = found == entries_.end() ? nullptr : found->image.get();
    if (!kept || kept->stamp != stamp)
        return {};
    entries_.splice(entries_.begin(), entries_, found);
    LoadedImage image = *kept;
    if (const auto uploaded = found->uploaded.get())
        image.uploaded = *uploaded;
    return image;
}

void ImageCache::add(LoadedImage image) {
    const std::size_t bytes = image.file.image.bytes();
    Entry entry{{.path = image.path, .frame = image.frame, .layer = image.layer, .asData = image.asData}};
    if (const auto uploaded = std::exchange(image.uploaded, std::nullopt))
        entry.uploaded = {uploaded->first.budget(),
                          std::make_shared<const std::pair<Engine, Surface>>(*uploaded), bytes};
    entry.image = {hostBudget(), std::make_shared<const LoadedImage>(std::move(image)), bytes};
    const std::scoped_lock lock(mutex_);
    entries_.remove_if([&](const Entry& old) { return old.request.readsSameAs(entry.request); });
    entries_.push_front(std::move(entry));
    entries_.resize(std::min(entries_.size(), mostImages_));
}

bool ImageCache::hasRoomFor(const io::FileInfo& info, int count) {
    // Each counts twice on the CPU, and the view makes a reduced copy.
    return std::size_t(info.size.pixels()) * (2 * info.pixelBytes() + 2) * count <= hostBudget().limit();
}

} // namespace texelview
