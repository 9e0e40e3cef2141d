#pragma once

#include "io/metadata/sieve.h"

// IPTC's records, and the resources of Photoshop's that they travel in.
namespace texelview::io {

/// Takes the IPTC records, and notes whether work such as a clipping path is left.
void readPhotoshopResources(const QByteArray& resources, Metadata& metadata);
/// Resources that hold only these records.
QByteArray photoshopResourcesOf(const QByteArray& iptc);

/// Of the first record about the picture that has this number.
QByteArray iptcValue(const QByteArray& iptc, int number);
QByteArray siftedIptc(const QByteArray& iptc, Sieve& sieve);

} // namespace texelview::io
