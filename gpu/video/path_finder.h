#pragma once

#include <texel/video.h>

#include <cmath>
#include <cstdint>

namespace texel::detail {

using Prints = std::span<const Fingerprint>;

inline bool isKnown(const Fingerprint& print) {
    return !std::isnan(print[0]);
}

/// Squared, and never 0. `bias` is what B has in every frame, such as a logo. NaN if either is not known.
float distanceBetween(const Fingerprint& a, const Fingerprint& b, const Fingerprint& bias = {});

/// Gives each of B's frames an offset from A's, on the cheapest path through all of them. A frame costs the
/// logarithm of how much worse it fits than it could, so that easy and hard scenes weigh alike.
class PathFinder {
public:
    /// `costOfJump` is that of a repeated frame, or of a run of dropped ones.
    PathFinder(Prints a, Prints b, float costOfJump);

    /// For each of B's frames, A's, from 0; it may lie outside A.
    std::vector<int> path(const Fingerprint& bias) const;
    Fingerprint biasAlong(const std::vector<int>& frames) const;

private:
    bool isInA(int frame) const { return frame >= 0 && frame < std::ssize(a_); }
    std::vector<float> afterJumps(const std::vector<float>& totals, float cost, std::int16_t* before) const;
    void addCosts(std::vector<float>& totals, int frame, const Fingerprint& bias) const;

    Prints a_;
    Prints b_;
    /// Before each of B's frames.
    std::vector<float> costsOfJumps_;
    int lowest_;
    int count_;
};

} // namespace texel::detail
