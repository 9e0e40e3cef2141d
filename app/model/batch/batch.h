#pragma once

#include "io/image_file.h"
#include "io/recipes/recipe.h"
#include "model/batch/backend_choice.h"

namespace texelview {

struct ProcessSettings {
    io::Recipe recipe;
    BackendChoice backend;
    /// The input's by default, where the output's format holds it.
    std::optional<texel::Depth> depth;
    io::ReadOptions read;
    io::WriteOptions write;
    bool skipExisting = false;
    /// Folders also yield what is not among io::usualExtensions().
    bool allTypes = false;

    bool skips(const Path& output) const { return skipExisting && output.exists(); }
    /// False if the output was left as it is: under `skipExisting`, another worker may also have got there
    /// first.
    bool writeUnlessSkipped(const Path& output, const std::function<void()>& work) const;
};

/// Indexed by Depth.
constexpr std::array<std::string_view, 4> depthNames{"8", "16", "float", "half"};

/// The depth at which an image is saved. Throws if the format cannot hold one that was asked for.
texel::Depth outputDepth(const Path& path, texel::Depth input, std::optional<texel::Depth> wanted,
                         bool isData = false);

struct Conversion {
    Path input;
    Path output;
};

/// Each input's namesake in `folder`, with `extension` if one is given. Throws if two would share a
/// name.
std::vector<Conversion> conversionsInto(const Path& folder, const Paths& inputs, const QString& extension);

struct BatchProgress {
    int done = 0;
    int total = 0;
    /// Empty until there is something to go by.
    std::optional<double> secondsLeft;
};

/// "1:05"
QString durationText(double seconds);

struct BatchOutcome {
    int written = 0;
    int skipped = 0;
    /// One line each, in the order of the inputs.
    QStringList failures;
    /// One line for each file that was read or written in part, ran in tiles, or was left to the CPU.
    QStringList remarks;
    /// Those that failed, or that a stop came before.
    std::vector<Conversion> notDone;
};

/// Converts the files on all cores, each thread taking one from decoding to encoding, so that the three
/// stages overlap. A file that fails does not stop the rest. `progress` is called by one thread at a time.
BatchOutcome runBatch(const std::vector<Conversion>& conversions, const ProcessSettings& settings,
                      const std::stop_token& stop = {},
                      const std::function<void(const BatchProgress&)>& progress = {});

} // namespace texelview
