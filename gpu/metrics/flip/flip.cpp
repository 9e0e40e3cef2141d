#include "metrics/flip/flip.h"

#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"
#include "metrics/flip/exposures.h"
#include "metrics/flip/flip_kernels.h"
#include "metrics/flip/flip_maths.h"
#include "runtime/host/survey_job.h"
#include "texel/error.h"

#include <numbers>

namespace texel::detail {
namespace {

using std::numbers::pi;

/// The positive weights sum to 1, and the negative ones to -1.
Taps balanced(Taps weights) {
    const double positive = (weights + std::abs(weights)).sum() / 2;
    const double negative = positive - weights.sum();
    for (double& weight : weights)
        weight /= weight > 0 ? positive : negative;
    return weights;
}

class FlipSum : public Survey {
public:
    FlipSum(Surveyor& pair, bool isHdr, float ground)
        : filters_(pair.options().pixelsPerDegree),
          exposures_(isHdr ? exposuresFor(pair, ground) : Exposures()), ground_(ground) {}

    Reading reading(const Surveyor& pair) const {
        return exposures_.empty() ? Reading::Displayed : readingOfLight(pair);
    }
    double meanOf(Surveyor& pair) const {
        return pair.totals(*this, reading(pair)).sums[0] / pair.countedPixels();
    }

    int reach() const override { return filters_.color.radius(); }
    int grain() const override { return 1; }

    Totals onHost(const host::SurveyJob& job) const override {
        const auto& kernels = host::fastest<host::FlipKernels>();
        host::RowPair rows = rowsOf(job, exposures_.empty());
        if (ground_ > 0)
            rows = rows.then([this](math::Rgba* pixels, int count) {
                std::transform(pixels, pixels + count, pixels,
                               [&](math::Rgba p) { return math::overGround(p, ground_); });
            });
        std::vector<host::RowPair> versions;
        versions.reserve(exposures_.size() + 1);
        for (const math::ColorMatrix& exposure : exposures_)
            versions.push_back(
                rows.then([&](math::Rgba* pixels, int count) { kernels.expose(pixels, count, exposure); }));
        if (versions.empty())
            versions.push_back(rows.then(kernels.decode));
        const auto& [color, feature] = filters_;
        return {{sumOverWindows(job, versions, kernels, {&color, &feature, &color, &feature}, 0)[0]}};
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return {{flipSumOnCuda(job, filters_, exposures_, ground_)}};
        return {};
    }

private:
    FlipFilters filters_;
    Exposures exposures_;
    float ground_;
};

bool isTransparent(Surveyor& pair) {
    return !pair.holdsData() && pair.srgbLanes() == 4;
}

/// Transparency is judged over black and over white, and the worse counts.
bool isHdrPicture(const Surveyor& pair) {
    return pair.formatOfA().storesLight() && !pair.options().aWasEncoded;
}

double flipOf(Surveyor& pair, bool isHdr) {
    return pair.once(isHdr ? "hdr_flip" : "flip", [&] {
        const double overBlack = FlipSum(pair, isHdr, 0).meanOf(pair);
        return isTransparent(pair) ? std::max(overBlack, FlipSum(pair, isHdr, 1).meanOf(pair)) : overBlack;
    });
}

PlanePtr flipMapOf(Surveyor& pair, bool isHdr) {
    const bool whiteIsWorse =
        isTransparent(pair) && FlipSum(pair, isHdr, 1).meanOf(pair) > FlipSum(pair, isHdr, 0).meanOf(pair);
    const FlipSum survey(pair, isHdr, whiteIsWorse ? 1 : 0);
    return pair.map(survey, survey.reading(pair));
}

} // namespace

FlipFilters::FlipFilters(double pixelsPerDegree) {
    const auto [low, high] = pixelsPerDegreeRange;
    if (!(pixelsPerDegree >= low && pixelsPerDegree <= high))
        throw Error("pixels per degree must be from " + std::to_string(int(low)) + " to " +
                    std::to_string(int(high)));
    // The paper gives each contrast sensitivity as a sqrt(pi / b) exp(-pi^2 degrees^2 / b).
    const auto variance = [&](double b) { return b / (2 * pi * pi) * pixelsPerDegree * pixelsPerDegree; };
    const Taps x = offsets(int(std::ceil(3 * std::sqrt(variance(0.04)))));
    const Taps luminance = normalised(gaussian(x, variance(0.0047)));
    const Taps redGreen = normalised(gaussian(x, variance(0.0053)));
    const Taps wide = gaussian(x, variance(0.04));
    const Taps narrow = gaussian(x, variance(0.025));
    const double wideMass = 34.1 * std::sqrt(pi / 0.04) * wide.sum() * wide.sum();
    const double narrowMass = 13.5 * std::sqrt(pi / 0.025) * narrow.sum() * narrow.sum();
    const double wideShare = wideMass / (wideMass + narrowMass);
    color = {inLanes(luminance, redGreen, normalised(wide) * wideShare, normalised(narrow) * (1 - wideShare)),
             inLanes(luminance, redGreen, normalised(wide), normalised(narrow))};

    // An edge is 0.082 degrees wide to the eye.
    const double sigma = 0.082 / 2 * pixelsPerDegree;
    Taps smooth = gaussian(x, sigma * sigma);
    smooth[std::abs(x) > std::ceil(3 * sigma)] = 0;
    smooth = normalised(smooth);
    const Taps edge = balanced(-x * smooth);
    const Taps point = balanced((x * x / (sigma * sigma) - 1.0) * smooth);
    feature = {inLanes(edge, smooth, point, smooth), inLanes(smooth, edge, smooth, point)};
}

class Flip : public MetricDefinition {
public:
    MetricInfo describe() const override {
        return {.key = "flip",
                .label = "FLIP",
                .help = "The mean perceived difference when flipping between the two, at any exposure for "
                        "HDR: 0 is identical",
                .notation = Notation::Decimals,
                .digits = 5,
                .isStandard = true,
                .maps = {{"flip", "FLIP", "FLIP", "9"}}};
    }

    double measure(Surveyor& pair) const override { return flipOf(pair, isHdrPicture(pair)); }
    bool clips(Surveyor& pair) const override {
        return !isHdrPicture(pair) && !pair.holdsData() && pair.farthest(Reading::Displayed) > 0.5001;
    }

    PlanePtr map(Surveyor& pair, int) const override { return flipMapOf(pair, isHdrPicture(pair)); }
};

class HdrFlip : public MetricDefinition {
public:
    MetricInfo describe() const override {
        return {.key = "hdr_flip",
                .label = "HDR-FLIP",
                .help = "FLIP at every exposure from A's highlights to its shadows: 0 is identical",
                .notation = Notation::Decimals,
                .digits = 5,
                .maps = {{"hdr_flip", "HDR-FLIP", "HDR-FLIP"}}};
    }

    double measure(Surveyor& pair) const override { return flipOf(pair, true); }

    PlanePtr map(Surveyor& pair, int) const override { return flipMapOf(pair, true); }
};

template const MetricDefinition& listed<MetricDefinition, HdrFlip>();
template const MetricDefinition& listed<MetricDefinition, Flip>();

} // namespace texel::detail
