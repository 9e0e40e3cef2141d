#include "core/sources/frame_cache.h"

namespace texelview {

using namespace texel;

std::optional<Frame> FrameCache::find(const ImageRequest& request) {
    const FileStamp stamp = stampOf(request.path);
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, std::pair(request.path, request.part), &Entry::place);
    const auto kept = found == entries_.end() ? nullptr : found->frame.get();
    if (!kept || kept->revision.file != stamp)
        return {};
    entries_.splice(entries_.begin(), entries_, found);
    Frame frame = *kept;
    if (const auto upload = found->upload.get())
        frame.onEngine = *upload;
    return frame;
}

Frame FrameCache::readyOn(const Engine& engine, const ImageRequest& request, const std::stop_token& stop) {
    const std::optional<Frame> found = find(request);
    io::ReadOptions options = request.part.reading(stop);
    std::tie(options.engine, options.keepsNeighbours) = std::pair(engine, true);
    Frame frame = found ? *found : readFrame(request.open(), options);
    // A video keeps its own, in a third of the memory.
    if (frame.video)
        frame.onEngine = {engine, frame.on(engine)};
    if (frame.readyOn(engine) || frame.path.isEmpty())
        return frame;
    frame.onEngine.reset();
    const std::size_t bytes = frame.info.imageBytes();
    Entry entry{{frame.path, frame.part}, {hostBudget(), std::make_shared<const Frame>(frame), bytes}};
    frame.onEngine = {engine, frame.on(engine)};
    entry.upload = {engine.budget(), std::make_shared<const Upload>(*frame.onEngine), bytes};
    const std::scoped_lock lock(mutex_);
    entries_.remove_if([&](const Entry& old) { return old.place == entry.place; });
    entries_.push_front(std::move(entry));
    entries_.resize(std::min(entries_.size(), mostFrames_));
    return frame;
}

bool FrameCache::hasRoomFor(const io::FileInfo& info, int count) {
    // Each counts twice on the CPU, and the view makes a reduced copy.
    return 2 * (info.imageBytes() + info.size.pixels()) * count <= hostBudget().limit();
}

} // namespace texelview
