#include "texel/error.h"
#include "texel/pair.h"
#include "texel/parallel.h"

#include <cmath>
#include <opencv2/core.hpp>

namespace texel {
namespace {

/// The search over all shifts runs on copies no longer than this.
constexpr int longestSearched = 512;

cv::Mat1f brightnessOf(const Image& image) {
    const Format& format = image.format();
    const bool hasAlpha = format.isAlpha(format.channels - 1);
    cv::Mat1f plane(image.height(), image.width());
    parallelFor(image.height(), [&](int y, int) {
        for (int x = 0; x < image.width(); ++x) {
            double sum = 0;
            for (int c = 0; c < format.channels - hasAlpha; ++c) {
                const double number = image.number(x, y, c);
                sum += format.isData() && number == format.noData ? NAN : number;
            }
            if (format.mayBeTransparent() && !format.premultiplied)
                sum *= image.number(x, y, format.channels - 1) / format.white();
            // A few fireflies must not outvote the picture.
            const auto value =
                float(format.storesLight() ? std::sqrt(std::clamp(sum, 0.0, 48.0)) : sum / format.white());
            plane(y, x) = std::isfinite(value) ? value : INFINITY;
        }
    });
    // What is missing takes the mean, and so correlates with nothing.
    const cv::Mat isMissing = plane == INFINITY;
    plane -= cv::mean(plane, ~isMissing);
    return plane.setTo(0, isMissing);
}

cv::Mat1f halved(const cv::Mat1f& plane) {
    cv::Mat1f half((plane.rows + 1) / 2, (plane.cols + 1) / 2, 0.F);
    for (int y = 0; y < plane.rows; ++y)
        for (int x = 0; x < plane.cols; ++x)
            half(y / 2, x / 2) += plane(y, x) / 4;
    return half;
}

/// Over the overlap at one shift.
struct Sums {
    double count, a, b, aa, bb, ab;

    double correlation() const {
        const double spreadA = aa - a * a / count;
        const double spreadB = bb - b * b / count;
        return spreadA > 1e-9 * aa && spreadB > 1e-9 * bb && aa * bb > 0
                   ? (ab - a * b / count) / std::sqrt(spreadA * spreadB)
                   : 0;
    }
};

Point bestWithin(cv::Rect shifts, const std::function<Sums(cv::Point)>& sumsAt) {
    Point best;
    double most = -2;
    for (int y = shifts.y; y < shifts.br().y; ++y)
        for (int x = shifts.x; x < shifts.br().x; ++x)
            if (const double score = sumsAt({x, y}).correlation() - 1e-8 * std::hypot(x, y); score > most)
                std::tie(most, best) = std::pair(score, Point{x, y});
    return best;
}

cv::Rect allowedShifts(cv::Size size) {
    return {-(size.width / 4), -(size.height / 4), size.width / 4 * 2 + 1, size.height / 4 * 2 + 1};
}

/// Every sum is a correlation, of the planes, their squares or a plane of ones.
Point searchAll(const cv::Mat1f& a, const cv::Mat1f& b) {
    const cv::Size padded(cv::getOptimalDFTSize(a.cols * 5 / 4 + 2),
                          cv::getOptimalDFTSize(a.rows * 5 / 4 + 2));
    const auto spectrum = [&](const cv::Mat1f& plane, int power) {
        cv::Mat1d whole(padded, 0.0);
        for (int y = 0; y < plane.rows; ++y)
            for (int x = 0; x < plane.cols; ++x)
                whole(y, x) = std::pow(double(plane(y, x)), power);
        cv::dft(whole, whole);
        return whole;
    };
    const auto correlated = [&](int powerOfA, int powerOfB) {
        cv::Mat1d sums;
        cv::mulSpectrums(spectrum(b, powerOfB), spectrum(a, powerOfA), sums, 0, true);
        cv::idft(sums, sums, cv::DFT_SCALE | cv::DFT_REAL_OUTPUT);
        return sums;
    };
    const std::array all{correlated(0, 0), correlated(1, 0), correlated(0, 1),
                         correlated(2, 0), correlated(0, 2), correlated(1, 1)};
    return bestWithin(allowedShifts(a.size()), [&](cv::Point shift) {
        const cv::Point at((shift.x + padded.width) % padded.width,
                           (shift.y + padded.height) % padded.height);
        return Sums{all[0](at), all[1](at), all[2](at), all[3](at), all[4](at), all[5](at)};
    });
}

Point search(const cv::Mat1f& a, const cv::Mat1f& b, const std::stop_token& stop) {
    if (std::max(a.cols, a.rows) <= longestSearched)
        return searchAll(a, b);
    const Point coarse = search(halved(a), halved(b), stop);
    const cv::Rect allowed = allowedShifts(a.size());
    // The halves' limit is rounded down, by up to three of these pixels.
    const cv::Rect near(2 * coarse.x - 3, 2 * coarse.y - 3, 7, 7);
    return bestWithin(near & allowed, [&](cv::Point shift) {
        if (stop.stop_requested())
            throw Cancelled();
        const cv::Rect overlap = cv::Rect({}, a.size()) & cv::Rect(-shift, a.size());
        const cv::Mat1f p = a(overlap);
        const cv::Mat1f q = b(overlap + shift);
        return Sums{double(overlap.area()), cv::sum(p)[0], cv::sum(q)[0], p.dot(p), q.dot(q), p.dot(q)};
    });
}

} // namespace

Point findShift(const Image& a, const Image& b, const std::stop_token& stop) {
    if (a.size() != b.size())
        throw Error("the sizes differ: " + toString(a.size()) + " and " + toString(b.size()));
    return search(brightnessOf(a), brightnessOf(b), stop);
}

} // namespace texel
