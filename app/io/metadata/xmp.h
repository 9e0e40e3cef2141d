#pragma once

#include "io/metadata/sieve.h"

namespace texelview::io {

/// A new packet of the properties that the sieve keeps; without bytes if there are none. Empty if it cannot
/// be read.
std::optional<QByteArray> siftedXmp(const QByteArray& packet, Sieve& sieve);

} // namespace texelview::io
