#pragma once

#include "core/batch/backend_choice.h"
#include "io/recipes/recipe.h"

namespace texelview {

struct ProcessSettings {
    io::Recipe recipe;
    BackendChoice backend;
    /// The input's by default, where the output's format holds it.
    std::optional<texel::Depth> depth;
    /// What counts as black and white in data; by default it is found from the values.
    std::optional<texel::Interval> range;
    io::ReadOptions read;
    /// Otherwise `read.frame` is only the first of all.
    bool choosesFrame = false;
    io::WriteOptions write;
    bool skipExisting = false;
    /// Folders also yield what is not among io::usualExtensions().
    bool allTypes = false;
    /// For inputs that have steps of their own, by their absolute paths.
    std::map<Path, io::Recipe> ownRecipes;
    /// Allows decoding that is not bit-exact.
    bool isFast = false;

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
    /// Where each frame and layer has a file of its own, of which `output` is the last.
    std::vector<std::pair<io::Part, Path>> parts;
};

/// Each input's namesake in `folder`, with the given extension if there is one. Throws if two would share a
/// name. With `replacesUnwritable`, an input whose own format cannot be written gets the nearest that can.
std::vector<Conversion> conversionsInto(const Path& folder, const Paths& inputs, const QString& given,
                                        bool replacesUnwritable = false);

/// Gives each frame and layer an output of its own, named after it. A file that cannot be read is left as it
/// is.
Conversion splitIntoParts(Conversion conversion, const ProcessSettings& settings);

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
    /// See io::WriteReport; of all the files together.
    QStringList withheld;
    /// Those that failed, or that a stop came before.
    std::vector<Conversion> notDone;
    /// Of the files that were written, and of their inputs.
    std::int64_t bytesBefore = 0;
    std::int64_t bytesAfter = 0;
};

/// Converts the files on all cores, each thread taking one from decoding to encoding, so that the three
/// stages overlap. A file that fails does not stop the rest. `progress` is called by one thread at a time.
BatchOutcome runBatch(const std::vector<Conversion>& conversions, const ProcessSettings& settings,
                      const std::stop_token& stop = {},
                      const std::function<void(const BatchProgress&)>& progress = {});

} // namespace texelview
