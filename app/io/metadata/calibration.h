// The descriptions in which ImageJ, OME and tifffile say what a TIFF's pages are, and how large its pixels.
#pragma once

#include "io/image/description.h"
#include "io/image/options.h"

namespace texelview::io {

bool isImageJ(const QByteArray& description);
bool isOme(const QByteArray& description);
/// Empty if it has no such key.
QByteArray imageJValue(const QByteArray& description, const QByteArray& key);

/// Whether a TIFF's description is one of those.
bool describesAxes(const QByteArray& description);
bool hasUnits(const Calibration& calibration);
/// How many planes it says that there are behind the one directory of a page of so many samples; otherwise 1.
double planesDescribed(const QByteArray& description, double samples);
/// Between the frames of a series in time.
std::optional<double> millisecondsIn(const QByteArray& description);

/// In OME's words where that has named or coloured the channels, in ImageJ's where there are units, and
/// otherwise in tifffile's.
Calibration calibrationOf(const Axes& axes);

/// What it says of the axes of so many frames, and of Y and X, whose lengths it leaves open.
Axes axesDescribed(const Calibration& calibration, int frames);

/// Without what is private, or no longer true.
Calibration siftedCalibration(Calibration calibration, KeptMetadata kept, const Changes& changes);

struct WrittenPages {
    texel::Size size;
    texel::Depth depth;
    int bands;
    int count;
};

/// With the stretch applied, and a description that fits those pages. That is empty if nothing is left to
/// say.
Calibration calibrationFor(Calibration calibration, const WrittenPages& pages);

} // namespace texelview::io
