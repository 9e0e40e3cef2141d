#include <numeric>
#include <texel/video.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace texel {

// Each of B's frames gets an offset from A's, on the cheapest path through all of them. A frame costs the
// logarithm of how much worse it fits than it could, so that easy and hard scenes weigh alike.

namespace {

/// A frame that fits less than this much better says nothing.
constexpr float tolerance = 1.5F;
constexpr float costOfStartingApart = 2;
constexpr float costOfRareJump = 2.5F;
/// Between two frame rates.
constexpr float costOfRegularJump = 0.25F;
constexpr float costWithoutPartner = 0.3F;
constexpr float costOfWorstFit = 5;
/// The squared distance that rounding to 8 bits may leave.
constexpr float leastDistance = 1e-8F;

float distanceBetween(const Fingerprint& a, const Fingerprint& b, const Fingerprint& bias) {
    std::array<float, 8> sums{};
    for (std::size_t i = 0; i < a.size(); i += sums.size()) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) {
            const float difference = b[i + lane] - a[i + lane] - bias[i + lane];
            sums[lane] += difference * difference;
        }
    }
    float sum = leastDistance;
    for (const float part : sums)
        sum += part;
    return sum;
}

class PathFinder {
public:
    PathFinder(std::span<const Fingerprint> a, std::span<const Fingerprint> b, float costOfJump)
        : a_(a), b_(b), costOfJump_(costOfJump) {
        const int longest = std::max(int(std::max(a.size(), b.size())), 1);
        const int margin = std::min(int(std::min(a.size(), b.size())) / 2, 60);
        // The way back takes two bytes for each frame and offset.
        const int room = std::clamp((1 << 24) / longest, 60, 15000);
        const int surplus = std::clamp(int(b.size()) - int(a.size()), -room, room);
        lowest_ = std::min(surplus, 0) - margin;
        count_ = std::abs(surplus) + 2 * margin + 1;
    }

    /// For each of B's frames, A's, from 0; it may lie outside A. `bias` is what B has in every frame.
    std::vector<int> path(const Fingerprint& bias) const {
        std::vector<std::int16_t> before(b_.size() * count_);
        std::vector<float> totals(count_, costOfStartingApart);
        totals[-lowest_] = 0;
        for (int frame = 0; frame < std::ssize(b_); ++frame) {
            if (frame > 0)
                totals = afterJumps(totals, &before[std::size_t(frame) * count_]);
            addCosts(totals, frame, bias);
        }
        std::vector<int> frames(b_.size());
        auto state = int(std::ranges::min_element(totals) - totals.begin());
        for (int frame = int(b_.size()) - 1; frame >= 0; --frame) {
            frames[frame] = frame - lowest_ - state;
            state = before[std::size_t(frame) * count_ + state];
        }
        return frames;
    }

    /// Such as a logo, or another brightness.
    Fingerprint biasAlong(const std::vector<int>& frames) const {
        Fingerprint bias{};
        for (std::size_t i = 0; i < bias.size(); ++i) {
            std::vector<float> differences;
            for (std::size_t frame = 0; frame < frames.size(); ++frame)
                if (isInA(frames[frame]))
                    differences.push_back(b_[frame][i] - a_[frames[frame]][i]);
            const auto middle = differences.begin() + std::ssize(differences) / 2;
            std::ranges::nth_element(differences, middle);
            bias[i] = differences.empty() ? 0 : *middle;
        }
        return bias;
    }

    bool isInA(int frame) const { return frame >= 0 && frame < std::ssize(a_); }

private:
    /// A repeated frame adds one to the offset, and dropped ones take any number from it.
    std::vector<float> afterJumps(const std::vector<float>& totals, std::int16_t* before) const {
        std::vector<float> next(count_);
        const float least = std::ranges::min(totals);
        for (int state = count_ - 1, bestAbove = state; state >= 0; --state) {
            const int jump = state > 0 && totals[state - 1] < totals[bestAbove] ? state - 1 : bestAbove;
            const bool jumps = totals[jump] + costOfJump_ < totals[state];
            before[state] = std::int16_t(jumps ? jump : state);
            next[state] = (jumps ? totals[jump] + costOfJump_ : totals[state]) - least;
            bestAbove = totals[state] <= totals[bestAbove] ? state : bestAbove;
        }
        return next;
    }

    void addCosts(std::vector<float>& totals, int frame, const Fingerprint& bias) const {
        std::vector<float> distances(count_, INFINITY);
        for (int state = 0; state < count_; ++state)
            if (const int other = frame - lowest_ - state; isInA(other))
                distances[state] = distanceBetween(a_[other], b_[frame], bias);
        const float enough = tolerance * std::ranges::min(distances);
        for (int state = 0; state < count_; ++state)
            totals[state] += !isInA(frame - lowest_ - state)
                                 ? costWithoutPartner
                                 : std::clamp(std::log(distances[state] / enough), 0.0F, costOfWorstFit);
    }

    std::span<const Fingerprint> a_;
    std::span<const Fingerprint> b_;
    float costOfJump_;
    int lowest_;
    int count_;
};

/// Two videos that have nothing in common have a best path too.
bool fitsFarBetter(const FrameMatch& match, std::span<const Fingerprint> a, std::span<const Fingerprint> b,
                   const Fingerprint& bias) {
    double gain = 0;
    int moved = 0;
    for (int frame = 0; frame < std::min(std::ssize(a), std::ssize(b)); ++frame) {
        if (const int partner = match.partners[frame] - 1; partner >= 0 && partner != frame) {
            gain += std::log(distanceBetween(a[frame], b[frame], bias) /
                             distanceBetween(a[frame], b[partner], bias));
            ++moved;
        }
    }
    const auto matched = std::ssize(a) - std::ranges::count(match.partners, 0);
    return 2 * matched >= std::min(std::ssize(a), std::ssize(b)) && gain >= moved * std::log(2.0);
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

/// In step, unless the best path fits far better.
FrameMatch matchAtCost(std::span<const Fingerprint> a, std::span<const Fingerprint> b, float costOfJump) {
    const PathFinder finder(a, b, costOfJump);
    const Fingerprint bias = finder.biasAlong(finder.path({}));
    FrameMatch match = matchAlong(finder.path(bias), int(a.size()));
    if (match.isInStep() || fitsFarBetter(match, a, b, bias))
        return match;
    std::vector<int> inStep(b.size());
    std::iota(inStep.begin(), inStep.end(), 0);
    return matchAlong(inStep, int(a.size()));
}

/// The mean logarithm of its pairs' distances.
double misfitOf(const FrameMatch& match, std::span<const Fingerprint> a, std::span<const Fingerprint> b) {
    double sum = 0;
    for (std::size_t frame = 0; frame < a.size(); ++frame)
        sum += match.partners[frame] == 0
                   ? 0
                   : std::log(distanceBetween(a[frame], b[match.partners[frame] - 1], {}));
    return sum / double(std::ssize(a) - std::ranges::count(match.partners, 0));
}

} // namespace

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
