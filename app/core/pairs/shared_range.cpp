#include "core/pairs/shared_range.h"

#include <texel/range.h>

#include <list>
#include <mutex>
#include <texel/error.h>

namespace texelview {

using namespace texel;

namespace {

struct KnownRange {
    /// Without a path, a source is told from others by when it was made.
    using Key = std::tuple<Path, const Source*, QDateTime, Revision, io::Part, bool, io::JsonFields>;

    Key key;
    std::mutex mutex;
    std::optional<Interval> range;
};

std::shared_ptr<KnownRange> entryFor(const KnownRange::Key& key) {
    constexpr std::size_t mostKnown = 64;
    static std::mutex mutex;
    static std::list<std::shared_ptr<KnownRange>> known;
    const std::scoped_lock lock(mutex);
    if (const auto found = std::ranges::find(known, key, &KnownRange::key); found != known.end())
        return *found;
    known.push_front(std::make_shared<KnownRange>());
    known.front()->key = key;
    known.resize(std::min(known.size(), mostKnown));
    return known.front();
}

void addPart(ValueCensus& census, const Engine& engine, const Subject& like, const io::Part& part,
             const std::stop_token& stop) {
    io::ReadOptions options = part.reading(stop);
    options.walksLayers = like.frame.info.layersAreBands;
    try {
        const Subject other{like.frame.stack()->read(options), like.recipe};
        if (const Format& format = other.frame.info.pixelFormat;
            format.isData() && format.depth == like.frame.info.pixelFormat.depth)
            census.add({engine, other.resultOn(engine, stop), stop});
    } catch (const Cancelled&) {
        throw;
    } catch (const DeviceError&) {
        throw;
    } catch (const OutOfMemory&) {
        throw;
    } catch (const Error&) {
        // Reported when that part is measured.
    }
}

} // namespace

Interval rangeOfParts(const Engine& engine, const Subject& subject, bool inAllFrames, bool inAllBands,
                      const std::stop_token& stop) {
    const Frame& frame = subject.frame;
    const bool isFile = !frame.path.isEmpty();
    const io::Part group =
        frame.part.at(inAllFrames ? 0 : frame.part.frame, inAllBands ? QString() : frame.info.layer);
    const auto entry = entryFor({frame.path, isFile ? nullptr : frame.source.get(),
                                 isFile ? QDateTime() : frame.source->made, frame.revision, group, inAllBands,
                                 io::recipeFields(subject.recipe, "/")});
    const std::scoped_lock lock(entry->mutex);
    if (!entry->range) {
        ValueCensus census;
        for (int number = std::max(group.frame, 1);
             number <= (inAllFrames ? frame.info.frameCount : group.frame); ++number)
            for (const QString& layer : inAllBands ? frame.info.layers : QStringList{group.layer})
                addPart(census, engine, subject, group.at(number, layer), stop);
        entry->range = census.range();
    }
    return *entry->range;
}

} // namespace texelview
