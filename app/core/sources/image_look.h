#pragma once

#include <texel/view.h>

#include <QColor>
#include <QString>

#include <optional>
#include <vector>

namespace texelview {

// How one image is shown. None of it changes a pixel or a metric.

/// Where the display range comes from. With ByFile, only what is no picture gets one. Auto passes over
/// outliers, and Full does not.
enum class RangeMode { ByFile, Auto, Manual, Off, Full };
constexpr std::array<std::string_view, 5> rangeModeNames{"file", "auto", "manual", "off", "full"};

/// One channel of a composite.
struct ChannelLook {
    /// From 0.
    int channel = 0;
    QColor color;
    /// Automatic without one.
    std::optional<texel::Interval> range;
    bool isShown = true;

    bool operator==(const ChannelLook&) const = default;
};

constexpr int mostCompositeChannels = 8;

/// How values become colours.
struct ValueSettings {
    RangeMode mode = RangeMode::ByFile;
    /// For Manual.
    texel::Interval range{0, 1};
    texel::ColorMap map = texel::ColorMap::Grey;
    texel::ToneMap toneMap = texel::ToneMap::None;
    texel::Stretch stretch = texel::Stretch::Linear;
    /// Empty for the usual ones.
    std::vector<ChannelLook> channels;

    bool operator==(const ValueSettings&) const = default;
};

enum class OverlayKind { Labels, Mask, Heat, Flow };
constexpr std::array<std::string_view, 4> overlayKindNames{"labels", "mask", "heat", "flow"};

/// For an image that is drawn over the others, and not compared with them.
struct OverlayStyle {
    /// Without one, its values decide.
    std::optional<OverlayKind> kind;
    /// Without one, lines are opaque and all else lets half through.
    std::optional<double> opacity;
    /// Outlines for labels and masks, and arrows for flow.
    bool drawsLines = false;
    bool isShown = true;
    /// The name of the only image that it lies over; empty for all.
    QString target;

    double opacityNow() const { return opacity.value_or(drawsLines ? 1 : 0.5); }
    bool operator==(const OverlayStyle&) const = default;
};

} // namespace texelview
