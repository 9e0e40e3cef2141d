#pragma once

#include "core/batch/backend_choice.h"
#include "core/pairs/frame_pair.h"
#include "core/sources/reading.h"

namespace texelview {

/// Both have frames, and one at least is a video.
bool areFilms(const io::FileInfo& a, const io::FileInfo& b);

/// Of its stored luma if it has that, and never of what steps make of it.
texel::Fingerprint fingerprintOf(const Frame& frame, const texel::Engine& engine);

/// Finds how films lie against their references, and goes through a reference once for all that follow it.
/// For one thread at a time.
class Aligner {
public:
    explicit Aligner(const CommandEngine& engine, std::stop_token stop = {})
        : engine_(engine), stop_(std::move(stop)) {}

    /// Only of the first so many frames.
    texel::FrameMatch match(const ImageRequest& reference, const ImageRequest& film,
                            int mostFrames = io::mostFrames);
    /// Of all frames; and then of the pixels, in the middle one.
    std::shared_ptr<const FilmAlignment> align(const ImageRequest& reference, const ImageRequest& film,
                                               bool resizes);

private:
    std::vector<texel::Fingerprint> fingerprintsOf(const ImageRequest& film, int mostFrames) const;

    const CommandEngine& engine_;
    const std::stop_token stop_;
    std::pair<Path, int> reference_;
    std::vector<texel::Fingerprint> prints_;
};

} // namespace texelview
