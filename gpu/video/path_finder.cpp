#include "video/path_finder.h"

#include <algorithm>

namespace texel::detail {

namespace {

/// A frame that fits less than this much better says nothing.
constexpr float tolerance = 1.5F;
constexpr float costOfStartingApart = 2;
/// Less than a repeat's, which would explain a still start as well.
constexpr float costOfStartingStill = 0.4F;
constexpr float costWithoutPartner = 0.3F;
constexpr float costOfWorstFit = 5;
/// The squared distance that rounding to 8 bits may leave.
constexpr float leastDistance = 1e-8F;

/// The one that so great a share of the others lie below, passing over what is not finite; 0 if none is.
float quantileOf(std::vector<float> values, double share) {
    std::erase_if(values, [](float value) { return !std::isfinite(value); });
    const auto place = values.begin() + std::ptrdiff_t(share * double(values.size()));
    std::ranges::nth_element(values, place);
    return values.empty() ? 0 : *place;
}

float costOfFit(float distance, float enough) {
    return std::isnan(distance) ? costWithoutPartner
                                : std::clamp(std::log(distance / enough), 0.0F, costOfWorstFit);
}

/// Where B stands still, and where it goes on, a jump is no surprise.
std::vector<float> costsOfJumpsIn(Prints b, float usualCost) {
    std::vector<float> steps(b.size(), NAN);
    for (std::size_t frame = 1; frame < b.size(); ++frame)
        steps[frame] = distanceBetween(b[frame - 1], b[frame]);
    const float frozen = quantileOf(steps, 0.75) / 8;
    std::vector<float> costs(b.size(), usualCost);
    for (std::size_t frame = 1; frame < b.size(); ++frame)
        costs[frame] *= steps[frame] < frozen || steps[frame - 1] < frozen ? 0.4F : 1;
    return costs;
}

} // namespace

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

PathFinder::PathFinder(Prints a, Prints b, float costOfJump)
    : a_(a), b_(b), costsOfJumps_(costsOfJumpsIn(b, costOfJump)) {
    const int longest = std::max(int(std::max(a.size(), b.size())), 1);
    const int margin = std::min(int(std::min(a.size(), b.size())) / 2, 60);
    // The way back takes two bytes for each frame and offset.
    const int room = std::clamp((1 << 24) / longest, 60, 15000);
    const int surplus = std::clamp(int(b.size()) - int(a.size()), -room, room);
    lowest_ = std::min(surplus, 0) - margin;
    count_ = std::abs(surplus) + 2 * margin + 1;
}

std::vector<int> PathFinder::path(const Fingerprint& bias) const {
    std::vector<std::int16_t> before(b_.size() * count_);
    const bool startsStill = b_.size() > 1 && costsOfJumps_[1] < costsOfJumps_[0];
    std::vector<float> totals(count_, startsStill ? costOfStartingStill : costOfStartingApart);
    totals[-lowest_] = 0;
    for (int frame = 0; frame < std::ssize(b_); ++frame) {
        if (frame > 0)
            totals = afterJumps(totals, costsOfJumps_[frame], &before[std::size_t(frame) * count_]);
        if (isKnown(b_[frame]))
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

Fingerprint PathFinder::biasAlong(const std::vector<int>& frames) const {
    Fingerprint bias{};
    for (std::size_t i = 0; i < bias.size(); ++i) {
        std::vector<float> differences;
        for (std::size_t frame = 0; frame < frames.size(); ++frame)
            if (isInA(frames[frame]))
                differences.push_back(b_[frame][i] - a_[frames[frame]][i]);
        bias[i] = quantileOf(differences, 0.5);
    }
    return bias;
}

/// A repeated frame adds one to the offset, and dropped ones take any number from it.
std::vector<float> PathFinder::afterJumps(const std::vector<float>& totals, float cost,
                                          std::int16_t* before) const {
    std::vector<float> next(count_);
    const float least = std::ranges::min(totals);
    for (int state = count_ - 1, bestAbove = state; state >= 0; --state) {
        const int jump = state > 0 && totals[state - 1] < totals[bestAbove] ? state - 1 : bestAbove;
        const bool jumps = totals[jump] + cost < totals[state];
        before[state] = std::int16_t(jumps ? jump : state);
        next[state] = (jumps ? totals[jump] + cost : totals[state]) - least;
        bestAbove = totals[state] <= totals[bestAbove] ? state : bestAbove;
    }
    return next;
}

void PathFinder::addCosts(std::vector<float>& totals, int frame, const Fingerprint& bias) const {
    const auto distanceTo = [&](int other) { return distanceBetween(a_[other], b_[frame], bias); };
    std::vector<float> distances(count_, INFINITY);
    for (int state = 0; state < count_; ++state)
        if (const int other = frame - lowest_ - state; isInA(other))
            distances[state] = distanceTo(other);
    const float enough = tolerance * quantileOf(distances, 0);
    if (enough == 0)
        return;
    // A frame lies outside A only if it is like A's end, or like no frame more than the others.
    const float standsOut = costOfFit(quantileOf(distances, 0.5), enough);
    const float beforeA = costWithoutPartner + std::min(costOfFit(distanceTo(0), enough), standsOut);
    const float afterA =
        costWithoutPartner + std::min(costOfFit(distanceTo(int(a_.size()) - 1), enough), standsOut);
    for (int state = 0; state < count_; ++state) {
        const int other = frame - lowest_ - state;
        totals[state] += isInA(other) ? costOfFit(distances[state], enough) : other < 0 ? beforeA : afterA;
    }
}

} // namespace texel::detail
