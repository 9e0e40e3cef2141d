#pragma once

#include <algorithm>
#include <array>

namespace texelview::io {

/// Any run of flips and right angles: rows and columns change places first, and then the result is flipped.
struct Turn {
    bool transposes = false;
    bool flipsAcross = false;
    bool flipsDown = false;

    /// That makes a picture with this Exif orientation upright.
    static Turn ofOrientation(int orientation) { return byOrientation().at(orientation - 1); }
    static Turn clockwise(int quarters) { return ofOrientation(std::array{1, 6, 3, 8}[quarters & 3]); }

    int orientation() const {
        const auto all = byOrientation();
        return int(std::ranges::find(all, *this) - all.begin()) + 1;
    }

    Turn then(Turn next) const {
        return {transposes != next.transposes,
                (next.transposes ? flipsDown : flipsAcross) != next.flipsAcross,
                (next.transposes ? flipsAcross : flipsDown) != next.flipsDown};
    }

    bool operator==(const Turn&) const = default;

private:
    static std::array<Turn, 8> byOrientation() {
        return {{{false, false, false},
                 {false, true, false},
                 {false, true, true},
                 {false, false, true},
                 {true, false, false},
                 {true, true, false},
                 {true, true, true},
                 {true, false, true}}};
    }
};

} // namespace texelview::io
