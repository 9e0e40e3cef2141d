#pragma once

#include "core/view/view_state.h"

namespace texelview {

/// How a pane shows its values.
struct PaneValues {
    texel::ValueLook look;
    /// Its range is still to be found in its pixels.
    bool findsRange = false;
    RangeMode mode = RangeMode::ByFile;
    /// Only those of one group share a range: the images, or one channel or overlay of each.
    int group = 0;
    /// What steps make of one source is alike at any size.
    const Source* source = nullptr;

    bool operator==(const PaneValues&) const = default;
};

/// For a file with that opening, or what steps have made of it.
PaneValues paneValuesFor(const texel::Format& shown, Opening opening, const ValueSettings& settings);

struct RangedPane {
    texel::Surface image;
    PaneValues& values;
};

/// Gives a range to each pane that needs one, from the channel that is shown. Empty surfaces are passed over.
void findRanges(const texel::Engine& engine, std::span<const RangedPane> panes, const ViewState& view);

/// From the low end of its range to the high one, stretched and inverted as the image is.
texel::ColorScale colorsOf(const texel::ValueLook& look, const texel::Format& format);

/// Whether a colour bar has something to say of it.
bool hasColorBar(const texel::ValueLook& look);

/// The image whole, at this size.
texel::Image smallPicture(const texel::Engine& engine, const texel::Surface& image, texel::Size size,
                          const texel::ValueLook& values, const texel::Look& look = {});
/// A part of it at 100%.
texel::Image partPicture(const texel::Engine& engine, const texel::Surface& image, texel::Rect part,
                         const texel::ValueLook& values, const texel::Look& look = {});

} // namespace texelview
