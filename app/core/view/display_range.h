#pragma once

#include "core/view/view_state.h"

namespace texelview {

/// How a pane shows its values.
struct PaneValues {
    texel::ValueLook look;
    /// Its range is still to be found in its pixels.
    bool findsRange = false;
    /// 0 for A, and 1 for any other.
    int side = 0;

    bool operator==(const PaneValues&) const = default;
};

/// For a file with that opening, or what steps have made of it.
PaneValues paneValuesFor(const texel::Format& shown, Opening opening, const ValueSettings& settings,
                         int side);

struct RangedPane {
    texel::Surface image;
    PaneValues& values;
};

/// Gives a range to each pane that needs one, from the channel that is shown. Empty surfaces are passed over.
void findRanges(const texel::Engine& engine, std::span<const RangedPane> panes, const ViewState& view);

/// The image whole, at this size.
texel::Image smallPicture(const texel::Engine& engine, const texel::Surface& image, texel::Size size,
                          const texel::ValueLook& values, const texel::Look& look = {});
/// A part of it at 100%.
texel::Image partPicture(const texel::Engine& engine, const texel::Surface& image, texel::Rect part,
                         const texel::ValueLook& values, const texel::Look& look = {});

} // namespace texelview
