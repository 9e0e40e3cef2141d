#pragma once

#include "core/batch/backend_choice.h"
#include "core/ranking/candidates.h"
#include "core/ranking/parts.h"

namespace texelview {

/// A pair for each frame that two films share, and one error if either has more.
std::vector<PairResult> framesOf(const PairResult& films, const std::array<io::FileInfo, 2>& infos,
                                 const PartChoices& choices);

struct Stretches {
    /// The reference's frames at which they start.
    std::vector<int> starts;
    int atOnce = 1;

    int holding(int frame) const;
};

/// For frames of one reference, of which so many are measured side by side.
Stretches stretchesOf(const std::vector<const PairResult*>& frames, const CommandEngine& engine,
                      int references = 1);

/// Gives a candidate its notes on how its films were aligned; or from the fingerprints of their frames,
/// on how they should be. Its pairs must still be in order.
void noteAlignment(Candidate& candidate);

} // namespace texelview
