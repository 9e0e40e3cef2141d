#pragma once

#include "core/batch/backend_choice.h"
#include "core/pairs/frame_pair.h"
#include "core/sources/reading.h"
#include <QPointF>

namespace texelview {

/// Both have frames, and one at least is a video.
bool areFilms(const io::FileInfo& a, const io::FileInfo& b);

/// Of its stored luma if it has that, and never of what steps make of it. `margins` are the shares of its
/// sides that are left out at the top left, or if negative at the bottom right.
texel::Fingerprint fingerprintOf(const Frame& frame, const texel::Engine& engine, QPointF margins = {});

/// Finds how films lie against their references, and goes through a reference once for all that follow it.
/// For one thread at a time.
class Aligner {
public:
    explicit Aligner(const CommandEngine& engine, std::stop_token stop = {})
        : engine_(engine), stop_(std::move(stop)) {}

    /// Only of the first so many frames.
    FilmAlignment match(const ImageRequest& reference, const ImageRequest& film,
                        int mostFrames = io::mostFrames);
    /// Of all frames; and then of the pixels, which must be shifted alike in three of them.
    std::shared_ptr<const FilmAlignment> align(const ImageRequest& reference, const ImageRequest& film,
                                               bool resizes);

private:
    struct Prints {
        std::vector<texel::Fingerprint> frames;
        /// See FilmAlignment.
        QString damage;
    };

    struct Shift {
        /// None unless it fits far better.
        texel::Point by;
        /// With it.
        double psnr = 0;
    };

    Prints fingerprintsOf(const ImageRequest& film, int mostFrames, QPointF margins = {}) const;
    /// In three pairs of frames, as far as they can be read.
    std::vector<Shift> shiftsOf(const ImageRequest& reference, const ImageRequest& film,
                                const FilmAlignment& frames, bool resizes) const;
    Shift shiftOf(const Subjects& frames, const texel::Engine& engine, bool resizes) const;

    const CommandEngine& engine_;
    const std::stop_token stop_;
    std::pair<Path, int> reference_;
    Prints prints_;
};

} // namespace texelview
