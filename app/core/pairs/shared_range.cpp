#include "core/pairs/shared_range.h"

#include "base/recent_results.h"

#include <texel/error.h>
#include <texel/range.h>

namespace texelview {

using namespace texel;

namespace {

/// Without a path, a source is told from others by when it was made.
using RangeKey = std::tuple<Path, const Source*, QDateTime, Revision, io::Part, bool, io::JsonFields>;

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
    static RecentResults<RangeKey, std::optional<Interval>, 64> ranges;
    const auto entry = ranges.entryFor({frame.path, isFile ? nullptr : frame.source.get(),
                                        isFile ? QDateTime() : frame.source->made, frame.revision, group,
                                        inAllBands, io::recipeFields(subject.recipe, "/")});
    const std::scoped_lock lock(entry->mutex);
    if (!entry->value) {
        ValueCensus census;
        for (int number = std::max(group.frame, 1);
             number <= (inAllFrames ? frame.info.frameCount : group.frame); ++number)
            for (const QString& layer : inAllBands ? frame.info.layers : QStringList{group.layer})
                addPart(census, engine, subject, group.at(number, layer), stop);
        entry->value = census.range();
    }
    return *entry->value;
}

} // namespace texelview
