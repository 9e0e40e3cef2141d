// The metrics that come from the survey of single pixels.
#include "base/listed.h"
#include "metrics/definition.h"
#include "metrics/pixel_errors/pixel_errors.h"

#include <algorithm>

namespace texel {
namespace detail {

class Psnr : public MetricDefinition {
public:
    MetricInfo describe() const override {
        return {.key = "psnr",
                .label = "PSNR",
                .help = "Peak signal-to-noise ratio: higher is closer",
                .unit = "dB",
                .better = Better::Higher,
                .notation = Notation::Decimals,
                .digits = 2,
                .whenIdentical = INFINITY,
                .isStandard = true,
                .maps = {{"absolute", "Absolute", "Largest channel error", "D"},
                         {"signed", "Signed", "B − A", "Shift+D", true}},
                .pooling = Pooling::MeanPower};
    }
    double measure(Surveyor& pair) const override { return pair.errors().psnr; }
    PlanePtr map(Surveyor& pair, int index) const override {
        return pair.pixelErrors(PixelErrorSurvey(false, index == 1), true).map;
    }
};

class LargestError : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        // Errors are floats: 51 levels may come out a hair above 0.2.
        return {.key = "max_error",
                .label = "Largest error",
                .help = "Of any channel of any pixel, in encoded values with white at 1, or as a share of "
                        "data's range",
                .slack = 2e-7,
                .isStandard = true};
    }
    double measure(Surveyor& pair) const override { return pair.errors().maxError; }
};

class DifferingPixels : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return {.key = "differing_pixels",
                .label = "Differing pixels",
                .help = "Pixels in which any channel differs",
                .notation = Notation::PixelCount,
                .isStandard = true};
    }
    double measure(Surveyor& pair) const override { return double(pair.errors().differingPixels); }
};

template const MetricDefinition& listed<MetricDefinition, Psnr>();
template const MetricDefinition& listed<MetricDefinition, LargestError>();
template const MetricDefinition& listed<MetricDefinition, DifferingPixels>();

} // namespace detail

std::vector<Difference> findDifferences(const Engine& engine, const Surface& a, const Surface& b,
                                        const MeasureOptions& options) {
    std::vector<Difference> found = detail::Surveyor(engine, a, b, options)
                                        .pixelErrors(detail::PixelErrorSurvey(true), false)
                                        .totals.places;
    std::ranges::sort(found, {},
                      [](const Difference& d) { return std::tuple(-d.error, d.position.y, d.position.x); });
    return found;
}

} // namespace texel
