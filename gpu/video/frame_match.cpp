#include "video/path_finder.h"
#include <map>

#include <algorithm>
#include <numeric>

namespace texel {

using namespace detail;

namespace {

constexpr float costOfRareJump = 2.5F;
/// Between two frame rates.
constexpr float costOfRegularJump = 0.25F;

struct Mean {
    double sum = 0;
    double squares = 0;
    int count = 0;

    void add(double value) {
        if (std::isnan(value))
            return;
        sum += value;
        squares += value * value;
        ++count;
    }
    double value() const { return sum / count; }
    double standardError() const {
        return std::sqrt(std::max(squares / count - value() * value(), 0.0) / count);
    }
};

/// The logarithm of how much better the frames fit that it has moved.
Mean gainOf(const FrameMatch& match, Prints a, Prints b, const Fingerprint& bias) {
    Mean gain;
    for (int frame = 0; frame < std::min(std::ssize(a), std::ssize(b)); ++frame)
        if (const int partner = match.partners[frame] - 1; partner >= 0 && partner != frame)
            gain.add(std::log(distanceBetween(a[frame], b[frame], bias) /
                              distanceBetween(a[frame], b[partner], bias)));
    return gain;
}

FrameMatch matchAlong(const std::vector<int>& frames, int framesOfA) {
    FrameMatch match{.shift = frames.empty() ? 0 : -frames[0], .partners = std::vector<int>(framesOfA)};
    for (int frame = 0; frame < std::ssize(frames); ++frame) {
        const int shown = frames[frame];
        for (int lost = frame > 0 ? std::max(frames[frame - 1] + 1, 0) : shown;
             lost < std::min(shown, framesOfA); ++lost)
            match.dropped.push_back(lost + 1);
        if (shown < 0 || shown >= framesOfA)
            continue;
        if (match.partners[shown] != 0)
            match.repeated.push_back(frame + 1);
        else
            match.partners[shown] = frame + 1;
    }
    const int end = frames.empty() ? 0 : frames.back() + 1;
    match.surplus = std::max(std::abs(framesOfA - end) - std::abs(int(frames.size()) - end), 0);
    return match;
}

FrameMatch shiftedBy(int shift, Prints a, Prints b) {
    std::vector<int> frames(b.size());
    std::iota(frames.begin(), frames.end(), -shift);
    return matchAlong(frames, int(a.size()));
}

/// In slow motion no frame says much, but all may say the same. There a poor encode also lags more and more,
/// so only a shift that fits better than those on both sides of it counts.
FrameMatch matchByAllFrames(Prints a, Prints b) {
    constexpr int farthest = 8;
    constexpr int flank = 4;
    std::map<int, Mean> gains;
    int best = 0;
    const auto gainAt = [&](int shift) { return gains[shift].count == 0 ? 0 : gains[shift].value(); };
    for (int shift = -farthest - flank; shift <= farthest + flank; ++shift) {
        gains[shift] = gainOf(shiftedBy(shift, a, b), a, b, {});
        best = gainAt(shift) > gainAt(best) ? shift : best;
    }
    const bool isPeak =
        std::abs(best) <= farthest &&
        gainAt(best) - std::max({gainAt(best - flank), gainAt(best + flank), 0.0}) > std::log(1.2);
    const bool isSure = gains[best].count >= 2 * farthest && gainAt(best) > 8 * gains[best].standardError();
    return shiftedBy(isPeak && isSure ? best : 0, a, b);
}

FrameMatch matchAtCost(Prints a, Prints b, float costOfJump) {
    const PathFinder finder(a, b, costOfJump);
    const Fingerprint bias = finder.biasAlong(finder.path({}));
    FrameMatch match = matchAlong(finder.path(bias), int(a.size()));
    // Two videos that have nothing in common have a best path too.
    const Mean gain = gainOf(match, a, b, bias);
    const auto matched = std::ssize(a) - std::ranges::count(match.partners, 0);
    const bool fitsFarBetter =
        2 * matched >= std::min(std::ssize(a), std::ssize(b)) && gain.sum >= gain.count * std::log(2.0);
    return !match.isInStep() && fitsFarBetter ? match : matchByAllFrames(a, b);
}

/// The mean logarithm of its pairs' distances.
double misfitOf(const FrameMatch& match, Prints a, Prints b) {
    Mean misfit;
    for (std::size_t frame = 0; frame < a.size(); ++frame)
        if (match.partners[frame] != 0)
            misfit.add(std::log(distanceBetween(a[frame], b[match.partners[frame] - 1])));
    return misfit.value();
}

} // namespace

Fingerprint unknownFingerprint() {
    Fingerprint print{};
    print.fill(NAN);
    return print;
}

FrameMatch matchFrames(std::span<const Fingerprint> a, std::span<const Fingerprint> b) {
    FrameMatch match = matchAtCost(a, b, costOfRareJump);
    const bool mayHaveOtherRate = 10 * std::min(a.size(), b.size()) < 9 * std::max(a.size(), b.size());
    if (mayHaveOtherRate)
        if (FrameMatch other = matchAtCost(a, b, costOfRegularJump);
            misfitOf(other, a, b) < misfitOf(match, a, b) - std::log(2.0))
            return other;
    return match;
}

} // namespace texel
