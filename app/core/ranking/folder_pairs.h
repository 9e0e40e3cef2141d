#pragma once

#include "core/pairing/pairing.h"
#include "core/ranking/candidates.h"
#include "core/ranking/parts.h"

namespace texelview {

/// The pairs of the first file or folder with each of the others, not yet measured nor taken apart. A folder
/// after a file stands for its images. Of several candidates, one that cannot be listed gets a pair that says
/// why. `unmeasured` gets a sentence for what is passed over.
std::vector<Candidate> candidatesFor(const std::vector<ImageRequest>& inputs, Pairing rule,
                                     QStringList& unmeasured);

/// Replaces each pair that awaits its parts by them.
void takeApart(std::vector<Candidate>& candidates, const PartChoices& choices, OpenSources& open);

} // namespace texelview
