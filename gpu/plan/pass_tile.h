#pragma once

#include "plan/pass.h"

namespace texel::detail {

/// A part of a pass as a pass of its own, on a copy of what it reads.
struct PassTile {
    Pass pass;
    /// What to copy from the source. It may reach past the source, where the edge rules apply.
    Rect source;
    /// The part of its result that is the part of the whole.
    Rect wanted;
    Edge edgeX = Edge::Clamp;
    Edge edgeY = Edge::Clamp;
    /// What to copy from each operand, under the same edge rules.
    Rect operands;
};

/// Along an axis on which the whole source is within `largest`, the edge rule is left to the pass.
PassTile tileOf(const Pass& pass, Rect part, Size source, Size largest);

/// The whole pass on a copy of what it reads, for a Resample that reads less than half of its source.
std::optional<PassTile> onPartRead(const Pass& pass, Size source);

/// A copy of a region, which may reach past the image.
Image cutOut(const Image& image, Rect region, Edge edgeX = Edge::Clamp, Edge edgeY = Edge::Clamp);

/// For a pass that the GPU can do neither whole nor in tiles.
Image runOnHost(const Pass& pass, const Image& source, const std::stop_token& stop = {});

} // namespace texel::detail
