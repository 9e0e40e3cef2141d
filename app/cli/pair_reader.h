#pragma once

#include "cli/arguments.h"
#include "cli/pair_result.h"
#include "model/session/saved_comparison.h"

namespace texelview::cli {

/// Chooses and reads the parts of files that `compare` sets against each other.
class PairReader {
public:
    using Requests = std::array<ImageRequest, 2>;
    using Infos = std::array<io::FileInfo, 2>;
    using Files = std::array<io::ImageFile, 2>;

    /// A saved comparison, if there is one, gives the one pair's parts and steps.
    PairReader(io::ReadOptions options, std::optional<SavedComparison> saved)
        : options_(std::move(options)), saved_(std::move(saved)) {}

    /// One pair for each frame and layer of either file. One that only one side has is an error.
    std::vector<PairResult> partsOf(const PairResult& pair);
    /// With the files of their steps. If either is data, both are.
    Requests requestsFor(const PairResult& pair);
    Infos infos(const Requests& requests);
    Files read(const Requests& requests);

private:
    /// It stays open, so that the next frame costs one frame.
    io::ImageReader& readerOf(int side, const Path& path);

    io::ReadOptions options_;
    std::optional<SavedComparison> saved_;
    std::array<std::optional<std::pair<Path, io::ImageReader>>, 2> readers_;
};

} // namespace texelview::cli
