#include "bench/suite.h"

#include <opencv2/imgproc.hpp>

#include <cmath>

namespace bench {

using namespace texel;

namespace {

/// The same work with OpenCV, as a careful user would write it: tables for the curve, all cores, and
/// float images that are allocated once and reused.
class OpenCvPeer {
public:
    using Work = std::function<void(const cv::Mat& in, cv::Mat& out)>;

    OpenCvPeer(const Image& source, Work work)
        : source_(source.height(), source.width(), CV_8UC4, const_cast<std::byte*>(source.row(0))),
          work_(std::move(work)), linear_(source_.size(), CV_32FC4) {
        const TransferCurve srgb = TransferCurve::srgb();
        for (int i = 0; i < 256; ++i)
            light_[i] = float(srgb.toLinear(i / 255.0));
        for (int i = 0; i < encodeSteps + 1; ++i)
            levels_[i] = cv::saturate_cast<uchar>(255 * srgb.toEncoded(double(i) / encodeSteps));
    }

    void run() {
        cv::parallel_for_(cv::Range(0, source_.rows), [&](const cv::Range& rows) {
            for (int y = rows.start; y < rows.end; ++y)
                decode(source_.ptr<uchar>(y), linear_.ptr<float>(y), source_.cols);
        });
        work_(linear_, filtered_);
        result_.create(filtered_.size(), CV_8UC4);
        cv::parallel_for_(cv::Range(0, result_.rows), [&](const cv::Range& rows) {
            for (int y = rows.start; y < rows.end; ++y)
                encode(filtered_.ptr<float>(y), result_.ptr<uchar>(y), result_.cols);
        });
    }

private:
    static constexpr int encodeSteps = 8191;

    void decode(const uchar* in, float* out, int count) const {
        for (int x = 0; x < count; ++x, in += 4, out += 4) {
            const float alpha = float(in[3]) * (1.0F / 255);
            for (int c = 0; c < 3; ++c)
                out[c] = light_[in[c]] * alpha;
            out[3] = alpha;
        }
    }

    void encode(const float* in, uchar* out, int count) const {
        for (int x = 0; x < count; ++x, in += 4, out += 4) {
            const float scale = in[3] > 0 ? encodeSteps / in[3] : 0;
            for (int c = 0; c < 3; ++c)
                out[c] = levels_[std::clamp(cvRound(in[c] * scale), 0, encodeSteps)];
            out[3] = cv::saturate_cast<uchar>(in[3] * 255);
        }
    }

    cv::Mat source_;
    Work work_;
    cv::Mat linear_, filtered_, result_;
    std::array<float, 256> light_{};
    std::array<uchar, encodeSteps + 1> levels_{};
};

void addPair(const std::string& what, Size size, const Step& ours, const OpenCvPeer::Work& theirs) {
    addSteps("cpu/main/" + what, Engine::cpu(), [=] { return image(size); }, {ours});
    add("cpu/opencv/" + what, 3, [=]() -> Trial {
        const auto peer = std::make_shared<OpenCvPeer>(image(size), theirs);
        peer->run();
        return [peer] { return wallMilliseconds([&] { peer->run(); }); };
    });
    add({what + " on the CPU: speed over OpenCV's", "cpu/opencv/" + what, "cpu/main/" + what, 0, 2});
}

void addRotation(Filter filter, int interpolation) {
    const Step rotate = step(StepKind::Rotate, {30}, filter);
    const Size canvas = resultSize(size8k, {&rotate, 1});
    addPair("rotate 30 " + std::string(filterNames[int(filter)]), size8k, rotate,
            [=](const cv::Mat& in, cv::Mat& out) {
                const double cosine = std::sqrt(0.75);
                const double sine = 0.5;
                const cv::Matx23d matrix(cosine, -sine,
                                         (canvas.width - cosine * in.cols + sine * in.rows) / 2, sine, cosine,
                                         (canvas.height - sine * in.cols - cosine * in.rows) / 2);
                cv::warpAffine(in, out, matrix, {canvas.width, canvas.height}, interpolation);
            });
}

} // namespace

void addCpuBenchmarks() {
    // OpenCV's own antialiased shrink is a box filter, with a sixth of the taps on each axis.
    for (const double factor : {0.25, 0.3})
        addPair("shrink " + text(factor) + " against a box", size8k, step(StepKind::Scale, {factor}),
                [=](const cv::Mat& in, cv::Mat& out) {
                    cv::resize(in, out, {}, factor, factor, cv::INTER_AREA);
                });
    addPair("enlarge", size4k, step(StepKind::Scale, {2}),
            [](const cv::Mat& in, cv::Mat& out) { cv::resize(in, out, {}, 2, 2, cv::INTER_LANCZOS4); });
    addRotation(Filter::Bilinear, cv::INTER_LINEAR);
    addRotation(Filter::Bicubic, cv::INTER_CUBIC);
    for (const double sigma : {1, 2, 5, 10})
        addPair("blur " + text(sigma), size8k, step(StepKind::Blur, {sigma}),
                [=](const cv::Mat& in, cv::Mat& out) {
                    // On floats it uses one core unless it is given strips.
                    out.create(in.size(), in.type());
                    cv::parallel_for_(
                        cv::Range(0, in.rows),
                        [&](const cv::Range& rows) {
                            cv::GaussianBlur(in.rowRange(rows), out.rowRange(rows), {}, sigma, sigma,
                                             cv::BORDER_REPLICATE);
                        },
                        cv::getNumThreads());
                });

    const auto source = [] { return image(size8k); };
    for (const double sigma : {2.7, 2.8, 25.0, 100.0, 1000.0}) {
        const std::string name = "cpu/sweep/blur " + text(sigma);
        addSteps(name, Engine::cpu(), source, {step(StepKind::Blur, {sigma})});
        add({"blur " + text(sigma) + " on the CPU: time over that of sigma 2", name, "cpu/main/blur 2"});
    }
    for (const double factor : {0.01, 0.12, 0.5, 0.95})
        addSteps("cpu/sweep/scale " + text(factor), Engine::cpu(), source, {step(StepKind::Scale, {factor})});
}

} // namespace bench
