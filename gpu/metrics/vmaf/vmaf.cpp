#include "metrics/vmaf/vmaf.h"

#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"

#include <cmath>
#include <numbers>

namespace texel::detail {

math::DetailRule VmafSettings::detailRule(int scale) const {
    // Watson, Yang, Solomon and Villasenor (1997), for 1080 lines seen from three times their height.
    constexpr double pixelsPerDegree = 3 * 1080 * std::numbers::pi / 180;
    constexpr double amplitudes[math::vmafScales][2]{
        {0.67234, 0.72709}, {0.41317, 0.49428}, {0.22727, 0.28688}, {0.11792, 0.15214}};
    const auto sensitivity = [&](bool isDiagonal) {
        const double decades = std::log10((2 << scale) * 0.401 * (isDiagonal ? 0.534 : 1) / pixelsPerDegree);
        return float(amplitudes[scale][isDiagonal] / (2 * 0.495 * std::pow(10, 0.466 * decades * decades)));
    };
    return {sensitivity(false), sensitivity(true), gainLimit};
}

Rect middleOf(Size band) {
    const int left = int(band.width * 0.1 - 0.5);
    const int top = int(band.height * 0.1 - 0.5);
    return {left, top, band.width - 2 * left, band.height - 2 * top};
}

namespace {

class VmafSums : public WholeSurvey {
public:
    explicit VmafSums(const VmafSettings& settings) : settings_(settings) {}

    Totals onHost(const host::SurveyJob& job) const override { return {vmafSumsOnHost(job, settings_)}; }
    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return {vmafSumsOnCuda(job, settings_)};
        return {};
    }

private:
    VmafSettings settings_;
};

class MotionSum : public WholeSurvey {
public:
    explicit MotionSum(const LumaRules& luma) : luma_(luma) {}

    Totals onHost(const host::SurveyJob& job) const override { return {{motionOnHost(job, luma_)}}; }
    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return {{motionOnCuda(job, luma_)}};
        return {};
    }

private:
    LumaRules luma_;
};

/// The lesser of that from the frame before and that to the next, so that a cut is no motion.
double motionAround(const Surveyor& pair) {
    const auto towards = [&](const Surface& frame) {
        Surveyor two = pair.against(frame);
        const LumaRules luma(two);
        return two.totals(MotionSum(luma), luma.reading).sums[0] / double(two.size().pixels());
    };
    const MeasureOptions& options = pair.options();
    return !options.before  ? 0
           : !options.after ? towards(options.before)
                            : std::min(towards(options.before), towards(options.after));
}

double vmafOf(Surveyor& given, float gainLimit) {
    // The model has only ever seen whole frames.
    if (given.leavesOut())
        return NAN;
    Surveyor pair = given.whole();
    const LumaRules luma(pair);
    const std::vector<double> all = pair.totals(VmafSums({luma, gainLimit}), luma.reading).sums;

    VmafFeatures features{0, given.once("motion", [&] { return motionAround(pair); })};
    double keptDetail = 0;
    double wholeDetail = 0;
    Size band = pair.size();
    for (int scale = 0; scale < math::vmafScales; ++scale) {
        const double* sums = &all[std::size_t(scale) * vmafSumsPerScale];
        features[2 + scale] = sums[KeptInformation] / sums[WholeInformation];
        band = halvedUp(band);
        const double noise = std::cbrt(double(middleOf(band).size().pixels()) / 32);
        for (int direction = 0; direction < 3; ++direction) {
            keptDetail += std::cbrt(sums[KeptDetail + direction]) + noise;
            wholeDetail += std::cbrt(sums[WholeDetail + direction]) + noise;
        }
    }
    features[0] = keptDetail / wholeDetail;
    return vmafScore(features);
}

MetricInfo vmafInfo(std::string_view key, std::string_view label, std::string_view help) {
    return {.key = key,
            .label = label,
            .help = help,
            .better = Better::Higher,
            .notation = Notation::Decimals,
            .digits = 2,
            .whenIdentical = 100,
            .leastSide = 33,
            .pooling = Pooling::Mean,
            .withoutValue = "too small, or masked",
            .readsLuma = true,
            .readsMotion = true};
}

} // namespace

class Vmaf : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return vmafInfo("vmaf", "VMAF", "Netflix's model 0.6.1 of how viewers rate a video, from 0 to 100");
    }
    double measure(Surveyor& pair) const override { return vmafOf(pair, 100); }
};

class VmafNeg : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return vmafInfo("vmaf_neg", "VMAF NEG", "VMAF that gives no credit for sharpening or added contrast");
    }
    double measure(Surveyor& pair) const override { return vmafOf(pair, 1); }
};

template const MetricDefinition& listed<MetricDefinition, Vmaf>();
template const MetricDefinition& listed<MetricDefinition, VmafNeg>();

} // namespace texel::detail
