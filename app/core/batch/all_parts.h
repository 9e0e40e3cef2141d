// Files with several frames or layers, on their way through the steps.
#pragma once

#include "core/batch/export.h"
#include "core/sources/file_source.h"

namespace texelview {

/// The frames that go into one output, each with its layers. A layer's name is empty where there is no
/// choice.
struct Contents {
    std::vector<std::pair<int, QStringList>> frames;
    /// What of the file is not among them, in words.
    QStringList leftOut;

    bool isOnePart() const { return frames.size() == 1 && frames[0].second.size() == 1; }
};

/// As much of the file as the output's format holds, unless the settings choose a part of one that stays.
Contents contentsFor(Source& source, const Path& output, const ProcessSettings& settings);

/// Of a file that is replaced, only the part that the settings choose changes.
io::WriteReport writeContents(Source& source, const Contents& contents, const Conversion& conversion,
                              const ProcessSettings& settings, const CommandEngine& engine);

/// For Conversion::parts.
io::WriteReport writeEachPart(Source& source, const Conversion& conversion, const ProcessSettings& settings,
                              const CommandEngine& engine);

} // namespace texelview
