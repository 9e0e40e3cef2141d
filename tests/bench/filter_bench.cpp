#include "bench/gpu_peers.h"
#include "bench/suite.h"
#include "support/reference_filters.h"
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <texel/pipeline.h>

namespace bench {

using namespace texel;

namespace {

Step named(std::string_view name, const std::vector<double>& values) {
    return makeStep(stepKindNamed(name), values);
}

Step rank(std::string_view name, int side) {
    return named(name, {(side - 1) / 2.0});
}

Step bilateral(int side) {
    return named("bilateral", {(side - 1) / 6.0 - 1e-6, 0.1});
}

/// It is no product of a row and a column.
Step kernel(int side) {
    NumberRows rows(side, std::vector<double>(side));
    for (int i = 0; i < side * side; ++i)
        rows[i / side][i % side] = 1 + i * i % 7;
    Step step = named("kernel", {3.0 * side * side});
    step.set("weights", rows);
    return step;
}

Step tenOperations() {
    reference::define(
        "formula", reference::formulaDefinition([](const reference::Reader& at, int c, int, int) {
            const double v = at(c, 0, 0);
            return std::min(std::abs(v * 1.2 - at(1, 0, 0)) * 0.5 + v * v - 0.01, 0.9) * 0.8 + at(0, 0, 0);
        }));
    Step step = named("formula", {1.2});
    step.set("expression", "min(abs(v * p1 - g) * 0.5 + v * v - 0.01, 0.9) * 0.8 + r");
    return step;
}

Image opaque() {
    return image(size8k, Depth::U8, false);
}

std::string rowName(const std::string& filter, int side) {
    return filter + ' ' + text(side) + 'x' + text(side);
}

void addOtherImages(const Engine& engine, const std::string& prefix) {
    const std::pair<std::string, Step> steps[]{
        {"median 3x3", rank("median", 3)},  {"median 7x7", rank("median", 7)},
        {"erode 25x25", rank("erode", 25)}, {"bilateral 7x7", bilateral(7)},
        {"kernel 7x7", kernel(7)},          {"formula", tenOperations()}};
    for (const auto& [kind, depth] :
         {std::pair{"alpha/", Depth::U8}, {"16-bit/", Depth::U16}, {"float/", Depth::F32}})
        for (const auto& [what, single] : steps)
            addSteps((prefix + kind).append(what), engine,
                     [type = depth] { return image(size8k, type, type == Depth::U8); }, {single});
}

/// OpenCV gets a strip for each core, as most of these filters use only one.
void addAgainstOpenCv(const std::string& what, const Step& ours, int type,
                      const std::function<void(const cv::Mat&, cv::Mat)>& theirs) {
    addSteps("cpu/filter/" + what, Engine::cpu(),
             [type] { return image(size8k, type == CV_32FC4 ? Depth::F32 : Depth::U8, false); }, {ours});
    add("cpu/filter/opencv/" + what, 3, [=]() -> Trial {
        Image pixels = opaque();
        cv::Mat source(pixels.height(), pixels.width(), CV_8UC4, pixels.row(0));
        if (CV_MAT_CN(type) == 3)
            cv::cvtColor(source.clone(), source, cv::COLOR_RGBA2RGB);
        cv::Mat in;
        source.convertTo(in, type);
        return [=, out = in.clone()] {
            return wallMilliseconds([&] {
                cv::parallel_for_(
                    cv::Range(0, in.rows),
                    [&](const cv::Range& rows) { theirs(in.rowRange(rows), out.rowRange(rows)); },
                    cv::getNumThreads());
            });
        };
    });
    add({what + " on the CPU: speed over OpenCV's", "cpu/filter/opencv/" + what, "cpu/filter/" + what, 0, 1});
}

} // namespace

void addCpuFilterBenchmarks() {
    for (const int side : {3, 5, 7, 11, 15})
        addAgainstOpenCv(rowName("median", side), rank("median", side), CV_8UC4,
                         [=](const cv::Mat& in, const cv::Mat& out) { cv::medianBlur(in, out, side); });
    for (const int side : {3, 25, 201})
        addAgainstOpenCv(rowName("erode", side), rank("erode", side), CV_8UC4,
                         [=](const cv::Mat& in, const cv::Mat& out) {
                             cv::erode(in, out, cv::Mat::ones(side, side, CV_8U));
                         });
    // Its window is a disc, so it gets one of the square's area.
    for (const int side : {7, 15})
        addAgainstOpenCv(rowName("bilateral", side), bilateral(side), CV_8UC3,
                         [=](const cv::Mat& in, const cv::Mat& out) {
                             cv::bilateralFilter(in, out, 2 * cvRound(side * std::numbers::inv_sqrtpi) + 1,
                                                 25, side / 6.0);
                         });
    for (const int side : {3, 7, 25})
        addAgainstOpenCv(
            rowName("kernel", side), kernel(side), CV_32FC4, [=](const cv::Mat& in, const cv::Mat& out) {
                cv::filter2D(in, out, -1,
                             cv::Mat::ones(side, side, CV_32F) + cv::Mat::eye(side, side, CV_32F));
            });
    addSteps("cpu/filter/formula", Engine::cpu(), opaque, {tenOperations()});
    addOtherImages(Engine::cpu(), "cpu/filter/");
}

#ifdef TEXELVIEW_HAS_CUDA
void addGpuFilterBenchmarks(const Engine& engine) {
    const auto addAgainstNpp = [&](const std::string& filter, int side, const Step& ours,
                                   Trial (*theirs)(const Image&, int), double target) {
        const std::string what = rowName(filter, side);
        addSteps("cuda/filter/" + what, engine, opaque, {ours});
        if (peers::hasNpp() && side <= 25)
            add("cuda/filter/npp/" + what, 3, [=] { return theirs(opaque(), side); });
        add({what + ": speed over NPP's", "cuda/filter/npp/" + what, "cuda/filter/" + what, 0, target});
    };
    for (const int side : {3, 5, 7, 11, 15})
        addAgainstNpp("median", side, rank("median", side), peers::nppMedian, side < 7 ? 2 : 5);
    for (const int side : {3, 5, 7, 15, 25, 65, 201}) {
        addAgainstNpp("erode", side, rank("erode", side), peers::nppErode, 1);
        add({rowName("erode", side) + ": time over the floor", "cuda/filter/" + rowName("erode", side),
             floorName, 4});
    }
    for (const int side : {7, 11, 15, 25})
        addAgainstNpp("bilateral", side, bilateral(side), peers::nppBilateral, 1.5);
    for (const int side : {3, 5, 7, 11, 15, 25})
        addAgainstNpp("kernel", side, kernel(side), peers::nppConvolve, 1);
    for (const int side : {65, 201})
        addSteps("cuda/filter/alpha/" + rowName("erode", side), engine, [] { return image(size8k); },
                 {rank("erode", side)});
    for (const int side : {17, 51, 101})
        addSteps("cuda/filter/" + rowName("median", side), engine, opaque, {rank("median", side)});
    addSteps("cuda/filter/float/median 101x101", engine, [] { return image(size8k, Depth::F32, false); },
             {rank("median", 101)});
    addSteps("cuda/filter/formula", engine, opaque, {tenOperations()});
    add({"a formula of ten operations: time over the floor", "cuda/filter/formula", floorName, 2.5});
    addSteps("cuda/filter/formula, before it is compiled", engine, opaque, {tenOperations()},
             CompileFormulas::Never);
    addSteps("cuda/filter/sobel", engine, opaque, {named("sobel", {})});
    // Too wide, or too unlike a filter, for the reference to check here.
    for (const auto& [what, single] : {std::pair{"erode 2001x2001", rank("erode", 2001)},

                                       {"spectrum", named("spectrum", {})}})
        add(std::string("cuda/filter/") + what, 3, [engine, steps = std::vector{single}]() -> Trial {
            return [=, surface = engine.upload(opaque())] {
                return Pipeline(engine, 0).run(surface, steps).milliseconds;
            };
        });
    addOtherImages(engine, "cuda/filter/");
}
#endif

} // namespace bench
