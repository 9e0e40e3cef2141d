#pragma once

#include "core/sources/source.h"

namespace texelview {

// Along an axis, a stack may hold frames, a frame's channels, or bands in several layers. These hide which.

struct Slice {
    io::Part part;
    /// One of that part's; -1 for all.
    int channel = -1;
    /// Its number, and any name.
    QString label;

    bool operator==(const Slice&) const = default;
};

/// The letters of those that have several slices, in the file's order. A picture's colours come last.
QString stackAxesOf(const io::FileInfo& info);

/// Whether it has frames, or channels that are not those of one picture.
bool isStack(const io::FileInfo& info);

/// Through that part. An axis of 0 stands for every frame, or without any for every channel. Empty for an
/// axis that it does not have.
std::vector<Slice> slicesAlong(Source& source, const io::FileInfo& info, const io::Part& part, char axis);

/// "2.5 µm"; empty where the axis has no unit.
QString distanceText(const io::Axis& axis, double places);

} // namespace texelview
