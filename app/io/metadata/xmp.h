#pragma once

#include "io/metadata/sieve.h"

namespace texelview::io {

/// A new packet of the properties that the sieve keeps; empty if there are none.
QByteArray siftedXmp(const QByteArray& packet, Sieve& sieve);

} // namespace texelview::io
