#include "metrics/flip/exposures.h"

#include "base/build.h"
#include "metrics/surveyor.h"
#include "runtime/host/survey_job.h"

namespace texel::detail {

namespace {

class DigitCounts : public PixelSurvey {
public:
    explicit DigitCounts(const LuminanceDigit& digit) : digit_(digit) {}

    Totals onHost(const host::SurveyJob& job) const override {
        const host::RowPair rows = rowsOf(job, false);
        Totals totals{std::vector<double>(LuminanceDigit::values)};
        std::mutex mutex;
        host::forEachTile(Rect::of(rows.size), {1024, 128}, job.stop, [&](Rect part) {
            std::array<int, LuminanceDigit::values> counts{};
            float largest = 0;
            const host::Scratch row(part.width);
            for (int y = part.y; y < part.bottom(); ++y) {
                rows.read(0, part.x, y, part.width, row.data());
                for (const math::Rgba& p : std::span(row.data(), part.width)) {
                    const float luminance = digit_.luminanceOf(p);
                    largest = std::max(largest, luminance);
                    if (const int value = digit_.of(luminance); value >= 0)
                        ++counts[value];
                }
            }
            const std::scoped_lock lock(mutex);
            std::ranges::transform(totals.sums, counts, totals.sums.begin(), std::plus{});
            totals.largest = std::max<double>(totals.largest, largest);
        });
        return totals;
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return countDigitsOnCuda(job, digit_);
        return {};
    }

private:
    LuminanceDigit digit_;
};

/// The digit of the value that has `before` others below it. That becomes the count among those with this
/// digit.
int digitAt(const std::vector<double>& counts, double& before) {
    int digit = 0;
    while (digit + 1 < std::ssize(counts) && counts[digit] <= before)
        before -= counts[digit++];
    return digit;
}

} // namespace

Exposures exposuresFor(Surveyor& pair, float ground) {
    const Matrix3 toSrgb = pair.primariesToSrgb();
    const auto [red, green, blue] = luminanceOf(toSrgb);
    LuminanceDigit digit{{float(red), float(green), float(blue), 0}, -1, ground};
    double before = std::floor(double(pair.size().pixels()) / 2);
    const Totals coarse = pair.totals(DigitCounts(digit), readingOfLight(pair));
    digit.first = digitAt(coarse.sums, before);
    const int bits =
        digit.first << 19 | digitAt(pair.totals(DigitCounts(digit), readingOfLight(pair)).sums, before) << 7;

    // An image that is mostly black has no median to expose for, and gets the darkest that a float tells from
    // white.
    const double brightest = std::clamp(coarse.largest, 1e-30, 1e30);
    const double median =
        std::clamp(bits == 0 ? 0x1p-23 : math::sameBits<float>(bits | 64), 1e-30, brightest);
    // Where the tone map reaches 0.85.
    constexpr double target = 2.1188723;
    const double stops = std::log2(brightest / median);
    Exposures exposures(std::max(2, int(std::ceil(stops))));
    for (std::size_t i = 0; i < exposures.size(); ++i) {
        const double gain = target / brightest * std::exp2(stops * double(i) / double(exposures.size() - 1));
        std::ranges::transform(toSrgb, exposures[i].m, [&](double entry) { return float(entry * gain); });
    }
    return exposures;
}

} // namespace texel::detail
