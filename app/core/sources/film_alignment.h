#pragma once

#include <texel/video.h>

#include <QStringList>

namespace texelview {

/// How a film lies against its reference, in time and on the screen. Frames count from 1.
struct FilmAlignment {
    texel::FrameMatch frames;
    /// See texel::findShift().
    texel::Point shift;
    /// Why the first frame of either that could not be read could not.
    QString damage;

    /// 0 if it has none for that frame of the reference.
    int partnerOf(int frame) const;
    /// Or failing that, the nearest frame's.
    int nearestTo(int frame) const;
    /// The reference's frame for one of its own.
    int referenceFor(int frame) const;
};

/// Clauses on its shifts and on its dropped and repeated frames; none if it is in step.
QStringList findingsOf(const FilmAlignment& alignment);

} // namespace texelview
