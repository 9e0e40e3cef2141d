#pragma once

#include "model/rank/pair_result.h"
#include "model/session/saved_comparison.h"

namespace texelview {

/// Chooses and reads the parts of files that are set against each other.
class PairReader {
public:
    using Requests = std::array<ImageRequest, 2>;
    using Infos = std::array<io::FileInfo, 2>;
    using Files = std::array<io::ImageFile, 2>;

    explicit PairReader(io::ReadOptions options) : options_(std::move(options)) {}

    /// One pair for each frame and layer of either file. One that only one side has is an error.
    std::vector<PairResult> partsOf(const PairResult& pair);
    /// With the files of their steps. If either is data, both are.
    Requests requestsFor(const PairResult& pair);
    Infos infos(const Requests& requests);
    Files read(const Requests& requests);
    /// While this is on, A is read only once for all that are set against it.
    void keepReference(bool keeps);

private:
    /// It stays open, so that the next frame costs one frame.
    io::ImageReader& readerOf(int side, const Path& path);
    io::FileInfo infoOf(int side, const ImageRequest& request);

    io::ReadOptions options_;
    bool keepsReference_ = false;
    std::optional<std::pair<ImageRequest, io::ImageFile>> reference_;
    std::array<std::optional<std::pair<Path, io::ImageReader>>, 2> readers_;
};

} // namespace texelview
