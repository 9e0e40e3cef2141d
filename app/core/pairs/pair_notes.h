#pragma once

#include "core/pairs/frame_pair.h"

namespace texelview {

/// Sentences on what sets two frames apart besides their pixels, and on how they were lined up.
QStringList notesOnPair(const Subjects& subjects, const texel::Pair& pair);

} // namespace texelview
