#pragma once

#include "cli/arguments.h"
#include "model/rank/candidates.h"

#include <QStringList>

namespace texelview::cli {

/// The pairs that `compare` is asked for, not yet measured. Of several candidates, one that cannot be listed
/// gets a pair that says why.
std::vector<Candidate> candidatesFor(const Arguments& arguments, const std::optional<SavedComparison>& saved,
                                     QStringList& remarks);

} // namespace texelview::cli
