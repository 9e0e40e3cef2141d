#pragma once

#include "texel/pipeline.h"

#include <vector>

namespace texel {

/// Steps whose result can be taken from the top down while the rest is still to be computed. Given the only
/// copy of a large image, the CPU writes the result over it in bands, as they are asked for. Any other result
/// is whole from the start. For one thread at a time.
class InPlaceRun {
public:
    InPlaceRun(const Engine& engine, Image&& source, std::span<const Step> steps,
               const RunOptions& options = {});

    /// Its rows are the result's only as far as they have been finished.
    const Image& image() const { return image_; }
    /// Finishes at least the first `count` rows, and gives how many are finished. After a failure it may be
    /// called again.
    int finishRows(int count);

private:
    Engine engine_;
    std::vector<Step> steps_;
    RunOptions options_;
    Image image_;
    Surface source_;
    Pipeline pipeline_;
    int bandHeight_ = 0;
    int finished_ = 0;
    /// The band below the finished rows. It is written once the next, which reads those rows, is computed.
    Image waiting_;
};

} // namespace texel
