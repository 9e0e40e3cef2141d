#include "steps/spectrum/spectrum.h"

#include "base/build.h"
#include "base/listed.h"
#include "plan/gaps.h"
#include "plan/step_definition.h"
#include "runtime/host/codec.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"
#include <complex>
#include <numbers>
#include <opencv2/core.hpp>

namespace texel::detail {

namespace {

/// Doubles, as the strongest frequency may be a billion times the faintest that counts.
using Complex = std::complex<double>;
using Lines = cv::Mat_<Complex>;

/// The DFT of rows of one length.
class LineTransform {
public:
    explicit LineTransform(int length) {
        // OpenCV's time grows with a length's prime factors. Bluestein's method needs only a length that
        // suits it.
        int rest = length;
        for (int factor = 2; factor < 64; ++factor)
            while (rest % factor == 0)
                rest /= factor;
        if (rest == 1)
            return;
        filter_ = Lines::zeros(1, cv::getOptimalDFTSize(2 * length - 1));
        for (std::int64_t i = 0; i < length; ++i) {
            chirp_.push_back(std::polar(1.0, -std::numbers::pi * double(i * i % (2 * length)) / length));
            filter_(int(i)) = filter_(int(filter_.cols - i) % filter_.cols) = std::conj(chirp_[i]);
        }
        cv::dft(filter_, filter_);
    }

    void operator()(Lines& lines) const {
        if (chirp_.empty())
            return cv::dft(lines, lines, cv::DFT_ROWS);
        for (int y = 0; y < lines.rows; ++y) {
            Lines padded = Lines::zeros(filter_.size());
            std::transform(chirp_.begin(), chirp_.end(), lines[y], padded[0], std::multiplies());
            cv::dft(padded, padded);
            cv::mulSpectrums(padded, filter_, padded, 0);
            cv::idft(padded, padded, cv::DFT_SCALE);
            std::transform(chirp_.begin(), chirp_.end(), padded[0], lines[y], std::multiplies());
        }
    }

private:
    std::vector<Complex> chirp_;
    Lines filter_;
};

constexpr int linesAtOnce = 16;

} // namespace

class SpectrumStep : public WholeImageStep {
public:
    StepInfo describe() const override {
        return {.name = "spectrum",
                .label = "Spectrum",
                .help = "The strength of each frequency of the luminance, in dB, with 0 in the middle",
                .otherNames = "FFT, DFT, Fourier, frequency, aliasing"};
    }
    StepGroup group() const override { return StepGroup::Other; }
    Size sizeAfter(const Step&, Size input) const override { return input; }
    std::optional<int> reach(const Step&) const override { return {}; }
    double cost(const Step&) const override { return 5; }
    bool magnifiesErrors() const override { return true; }
    Step forCopy(Step step, const SmallCopy&) const override { return step; }
    Surface aroundGaps(const Step& step, const GappedData& data) const override {
        return data.levelled(step);
    }

    void plan(const Step& step, Planner& planner) const override { planner.addSpectrum(step); }

    void onHost(const WholeImage& whole, const host::Job& job) const override {
        const int width = job.pass.size.width;
        const int height = job.pass.size.height;
        // The other half of a real image's spectrum mirrors this one. A row here is a column there.
        Image memory({height, width / 2 + 1}, {.depth = Depth::F64, .channels = 2});
        Lines columns(memory.height(), height, memory.row<Complex>(0));
        const host::RowDecoder decode(job.pass.in);
        const LineTransform across(width);
        host::forEachTile(Rect::of(job.pass.size), {width, linesAtOnce}, job.stop, [&](Rect part) {
            const host::Scratch row(width);
            Lines lines(part.height, width);
            for (int y = 0; y < part.height; ++y) {
                decode(job.source.at(0, part.y + y), width, row.data());
                std::transform(row.data(), row.data() + width, lines[y], [&](math::Rgba p) {
                    return double(p.r) * whole.luminance[0] + double(p.g) * whole.luminance[1] +
                           double(p.b) * whole.luminance[2];
                });
            }
            across(lines);
            cv::transpose(lines.colRange(0, columns.rows), columns.colRange(part.y, part.bottom()));
        });

        const auto put = [&](int u, int v, float decibels) {
            if (const Point at{(u + width / 2) % width, (v + height / 2) % height};
                job.pass.needed.contains(at))
                *reinterpret_cast<float*>(job.target.at(at.x, at.y)) = decibels;
        };
        const LineTransform down(height);
        host::forEachTile({0, 0, columns.rows, height}, {linesAtOnce, height}, job.stop, [&](Rect part) {
            Lines lines = columns.rowRange(part.x, part.right());
            down(lines);
            for (int v = 0; v < height; ++v) {
                for (int u = part.x; u < part.right(); ++u) {
                    const float decibels =
                        decibelsOf(columns(u, v).real(), columns(u, v).imag(), double(width) * height);
                    put(u, v, decibels);
                    put(width - u, height - v, decibels);
                }
            }
        });
    }
    bool onCuda(const WholeImage& whole, cuda::FilterJob& job) const override {
        if constexpr (builtWithCuda)
            return spectrumOnCuda(whole, job);
        return false;
    }
};

template const StepDefinition& listed<StepDefinition, SpectrumStep>();

} // namespace texel::detail
