#pragma once

#include "core/pairing/pairing.h"
#include "core/ranking/candidates.h"
#include "core/ranking/parts.h"

namespace texelview {

struct PairChoices {
    Pairing rule = Pairing::Name;
    /// Folders also yield what is not among io::usualExtensions().
    bool allTypes = false;
    /// Every layer and frame.
    bool allParts = false;
};

/// The pairs of the first file or folder with each of the others, not yet measured. Of several candidates,
/// one that cannot be listed gets a pair that says why.
std::vector<Candidate> candidatesFor(const std::vector<ImageRequest>& inputs, const PairChoices& choices,
                                     OpenSources& open, QStringList& remarks);

} // namespace texelview
