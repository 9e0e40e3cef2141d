#pragma once

#include "core/pairs/frame_pair.h"
#include "core/stacks/slices.h"

namespace texelview {

/// What an image's steps make of the slices of its stack, after any projection.
class SliceReader {
public:
    SliceReader(const texel::Engine& engine, const Subject& image, const std::stop_token& stop);

    /// The one that it started from.
    const Subject& first() const { return first_; }
    const io::FileInfo& info() const { return first_.frame.info; }
    texel::Size resultSize() const { return texel::resultSize(info().size, first_.recipe.steps); }
    std::vector<Slice> slicesAlong(char axis) const {
        return texelview::slicesAlong(*first_.frame.stack(), info(), first_.frame.part, axis);
    }

    /// All of them, where it lacks that axis.
    std::vector<Slice> tilesAlong(char axis) const {
        const std::vector<Slice> slices = slicesAlong(axis);
        return slices.empty() ? slicesAlong(0) : slices;
    }
    /// With its result, on the engine that was given.
    Subject subjectOf(const Slice& slice);
    /// A file's frames that need no steps stay on the host.
    Upload pixelsOf(const Slice& slice);

private:
    const Subject& read(const io::Part& part, const texel::Engine& engine);

    texel::Engine engine_;
    std::stop_token stop_;
    Subject first_;
    /// The channels of one frame come one after the other.
    std::optional<std::tuple<io::Part, texel::Engine, Subject>> last_;
};

} // namespace texelview
