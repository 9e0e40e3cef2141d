// The metrics of perception, against plain float64 statements of them and the values of their own programs.
#include "engine/trials.h"
#include "io/image_file.h"
#include "plan/tiled_queue.h"
#include "support/engines.h"
#include "support/public_samples.h"

#include <texel/metrics.h>
#include <texel/statistics.h>

#include <opencv2/core/utility.hpp>

#include <numbers>

using namespace trials;
using namespace test_images;
using reference::Pixel;

namespace {

struct Plane {
    Size size;
    std::vector<double> values;

    Plane(Size given, const std::function<double(int, int)>& value) : size(given) {
        for (int i = 0; i < size.pixels(); ++i)
            values.push_back(value(i % size.width, i / size.width));
    }

    double at(int x, int y) const { return values[y * size.width + x]; }

    Plane halved() const {
        return {{size.width / 2, size.height / 2}, [&](int x, int y) {
                    return (at(2 * x, 2 * y) + at(2 * x + 1, 2 * y) + at(2 * x, 2 * y + 1) +
                            at(2 * x + 1, 2 * y + 1)) /
                           4;
                }};
    }

    /// SSIM's window, wherever it fits.
    Plane filtered() const {
        std::array<double, 11> weights{};
        for (int i = 0; i < 11; ++i)
            weights[i] = std::exp(-(i - 5) * (i - 5) / 4.5);
        const double total = std::reduce(weights.begin(), weights.end());
        const auto along = [&](const Plane& plane, int dx, int dy) {
            return Plane({plane.size.width - 10 * dx, plane.size.height - 10 * dy}, [&](int x, int y) {
                double sum = 0;
                for (int i = 0; i < 11; ++i)
                    sum += weights[i] * plane.at(x + i * dx, y + i * dy);
                return sum / total;
            });
        };
        return along(along(*this, 1, 0), 0, 1);
    }
};

double ssimOf(const Plane& a, const Plane& b, bool withBrightness) {
    const Plane meanA = a.filtered();
    const Plane meanB = b.filtered();
    const Plane squares = Plane(a.size, [&](int x, int y) {
                              return std::pow(a.at(x, y), 2) + std::pow(b.at(x, y), 2);
                          }).filtered();
    const Plane products = Plane(a.size, [&](int x, int y) { return a.at(x, y) * b.at(x, y); }).filtered();
    double sum = 0;
    for (std::size_t i = 0; i < meanA.values.size(); ++i) {
        const double both = 2 * meanA.values[i] * meanB.values[i];
        const double each = std::pow(meanA.values[i], 2) + std::pow(meanB.values[i], 2);
        sum += (2 * products.values[i] - both + 9e-4) / (squares.values[i] - each + 9e-4) *
               (withBrightness ? (both + 1e-4) / (each + 1e-4) : 1);
    }
    return sum / double(meanA.values.size());
}

double msSsimOf(Plane a, Plane b) {
    double product = 1;
    for (const double exponent : {0.0448, 0.2856, 0.3001, 0.2363}) {
        product *= std::pow(std::max(ssimOf(a, b, false), 0.0), exponent);
        a = a.halved();
        b = b.halved();
    }
    return product * std::pow(std::max(ssimOf(a, b, true), 0.0), 0.1333);
}

using Lab = std::array<double, 3>;

double ciede2000(const Lab& p, const Lab& q) {
    constexpr double degree = std::numbers::pi / 180;
    const auto weight = [](double chroma) {
        return std::sqrt(std::pow(chroma, 7) / (std::pow(chroma, 7) + std::pow(25, 7)));
    };
    const double stretch = 1.5 - 0.5 * weight((std::hypot(p[1], p[2]) + std::hypot(q[1], q[2])) / 2);
    const auto hueOf = [&](const Lab& lab) {
        return std::fmod(std::atan2(lab[2], lab[1] * stretch) / degree + 360, 360);
    };
    const double c1 = std::hypot(p[1] * stretch, p[2]);
    const double c2 = std::hypot(q[1] * stretch, q[2]);
    const double turn = std::remainder(hueOf(q) - hueOf(p), 360);
    const double hue = std::fmod(hueOf(p) + turn / 2 + 360, 360);
    const double t = 1 - 0.17 * std::cos((hue - 30) * degree) + 0.24 * std::cos(2 * hue * degree) +
                     0.32 * std::cos((3 * hue + 6) * degree) - 0.2 * std::cos((4 * hue - 63) * degree);
    const double middle = std::pow((p[0] + q[0]) / 2 - 50, 2);
    const double chroma = (c1 + c2) / 2;
    const double dl = (q[0] - p[0]) / (1 + 0.015 * middle / std::sqrt(20 + middle));
    const double dc = (c2 - c1) / (1 + 0.045 * chroma);
    const double dh = 2 * std::sqrt(c1 * c2) * std::sin(turn / 2 * degree) / (1 + 0.015 * chroma * t);
    const double rotation =
        -2 * weight(chroma) * std::sin(60 * std::exp(-std::pow((hue - 275) / 25, 2)) * degree);
    return std::sqrt(dl * dl + dc * dc + dh * dh + rotation * dc * dh);
}

Lab labOf(const Pixel& encoded) {
    const auto f = [&](double red, double green, double blue) {
        const auto light = [&](int c) { return TransferCurve::srgb().toLinear(encoded[c]); };
        const double t = (red * light(0) + green * light(1) + blue * light(2)) / (red + green + blue);
        return t > 216 / 24389.0 ? std::cbrt(t) : t * 841 / 108 + 4 / 29.0;
    };
    const double y = f(0.2126368, 0.7151830, 0.0721802);
    return {116 * y - 16, 500 * (f(0.4123866, 0.3575915, 0.1804505) - y),
            200 * (y - f(0.0193306, 0.1191972, 0.9503726))};
}

Pixel measured(const Image& image, int x, int y) {
    Pixel p = reference::storedPixel(image, x, y);
    for (int c = 0; c < 3; ++c)
        p[c] *= p[3];
    return p;
}

Image blurred(const Image& image) {
    return Engine::cpu().process(
        image, std::array{makeStep(StepKind::Blur, {1.5}), makeStep(StepKind::Gain, {0.9})});
}

double valueOf(const Engine& engine, const Image& a, const Image& b, std::string_view key,
               const MeasureOptions& options = {}) {
    return Measurer(engine, engine.upload(a), engine.upload(b), options).value(key).value_or(NAN);
}

const std::array keys{"psnr_y", "ssim_y", "ms_ssim", "delta_e", "ssimulacra2", "hdr_flip"};

} // namespace

class PerceptualTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void lumaAndScalesMatchTheirDefinitions() {
        FETCH_ENGINE();
        for (const Format& format : {Format{.hasAlpha = false}, Format{.depth = Depth::U16}}) {
            const Image a = photoLike({203, 179}, format);
            const Image b = blurred(a);
            const auto luma = [](const Image& image) {
                return Plane(image.size(), [&](int x, int y) {
                    const Pixel p = measured(image, x, y);
                    return (16 + 65.481 * p[0] + 128.553 * p[1] + 24.966 * p[2]) / 255;
                });
            };
            const std::array lumas{luma(a), luma(b)};
            const double squared =
                std::transform_reduce(lumas[0].values.begin(), lumas[0].values.end(), lumas[1].values.begin(),
                                      0.0, std::plus{}, [](double p, double q) { return (p - q) * (p - q); });
            QCOMPARE_LT(std::abs(valueOf(engine, a, b, "psnr_y") -
                                 10 * std::log10(double(a.size().pixels()) / squared)),
                        0.001);
            QCOMPARE_LT(std::abs(valueOf(engine, a, b, "ssim_y") - ssimOf(lumas[0], lumas[1], true)), 0.0001);

            const int channels = format.hasAlpha ? 4 : 3;
            double expected = 0;
            for (int c = 0; c < channels; ++c) {
                const auto plane = [c](const Image& image) {
                    return Plane(image.size(), [&](int x, int y) { return measured(image, x, y)[c]; });
                };
                expected += msSsimOf(plane(a), plane(b)) / channels;
            }
            QCOMPARE_LT(std::abs(valueOf(engine, a, b, "ms_ssim") - expected), 0.0002);
            QVERIFY(std::isnan(valueOf(engine, a, b, "ms_ssim", {.region = Rect{0, 0, 203, 175}})));
        }
    }

    void colorDifferenceMatchesAtEveryPixel() {
        // Three of the pairs that Sharma, Wu and Dalal publish vouch for the reference.
        QCOMPARE_LT(std::abs(ciede2000({50, 2.6772, -79.7751}, {50, 0, -82.7485}) - 2.0425), 1e-4);
        QCOMPARE_LT(std::abs(ciede2000({50, 2.49, -0.001}, {50, -2.49, 0.0011}) - 7.2195), 1e-4);
        QCOMPARE_LT(std::abs(ciede2000({50, 2.5, 0}, {73, 25, -18}) - 27.1492), 1e-4);

        FETCH_ENGINE();
        const Image a = hostile({151, 67}, {.hasAlpha = false}, 1);
        for (const Image& b : {hostile(a.size(), a.format(), 2), blurred(a)}) {
            Measurer measurer(engine, engine.upload(a), engine.upload(b));
            const auto kind =
                std::ranges::find(mapCatalog(), "delta_e", &MapInfo::name) - mapCatalog().begin();
            const Image map = engine.download(measurer.map(MapKind(kind)));
            const Plane expected(a.size(), [&](int x, int y) {
                return ciede2000(labOf(measured(a, x, y)), labOf(measured(b, x, y)));
            });
            double worst = 0;
            for (int i = 0; i < a.size().pixels(); ++i)
                worst = std::max(worst, std::abs(map.row<float>(0)[i] - expected.values[i]));
            // A grey has a trace of chroma in floats, which the hue term takes the root of.
            QCOMPARE_LT(worst, 0.05);
            QCOMPARE_LT(std::abs(measurer.value("delta_e").value_or(NAN) -
                                 std::reduce(expected.values.begin(), expected.values.end()) /
                                     double(a.size().pixels())),
                        0.005);
        }
    }

    void theyMatchTheirReferencePrograms() {
        FETCH_ENGINE();
        FETCH_SAMPLES();
        const auto read = [&](const char* name) { return texelview::io::readImage(samples + name).image; };
        const Image tree = read("metrics/tree-ref.png");
        for (const auto& [name, expected] : {std::pair{"../cases/made/tree-q30.jpg", 45.632},
                                             {"../cases/made/tree-q75.jpg", 74.701},
                                             {"../cases/made/tree-q95.jpg", 91.522},
                                             {"metrics/tree-test.png", -51.817}}) {
            for (const bool hasAvx2 : {false, true}) {
                cv::setUseOptimized(hasAvx2);
                QCOMPARE_LT(std::abs(valueOf(engine, tree, read(name), "ssimulacra2") - expected), 0.25);
            }
        }
        QCOMPARE_LT(std::abs(valueOf(engine, read("metrics/camera.png"), read("metrics/camera-noisy.png"),
                                     "ssimulacra2") +
                             35.021),
                    0.25);

        Measurer hdr(engine, engine.upload(read("../cases/public/flip-reference.exr")),
                     engine.upload(read("../cases/public/flip-test.exr")));
        const auto kind = std::ranges::find(mapCatalog(), "hdr_flip", &MapInfo::name) - mapCatalog().begin();
        QCOMPARE_LT(std::abs(hdr.value("hdr_flip").value_or(NAN) - 0.278932), 0.001);
        QCOMPARE_LT(std::abs(statistics(engine, hdr.map(MapKind(kind)))[0].most - 0.840207), 0.001);
    }

    void aLightTenTimesTooBrightIsSeen() {
        FETCH_ENGINE();
        const auto lit = [](double light) {
            return painted({64, 64}, {.depth = Depth::F32, .hasAlpha = false}, [=](int x, int) {
                return x < 24 ? Pixel{{light, light, light, 1}} : Pixel{{0.2, 0.2, 0.2, 1}};
            });
        };
        QCOMPARE_GT(valueOf(engine, lit(20), lit(200), "flip"), 0.08);
        QCOMPARE_LT(valueOf(engine, lit(20), lit(200), "ssim"), 0.9);
        QCOMPARE_GT(valueOf(engine, lit(20), lit(200), "delta_e"), 10.0);
        QCOMPARE_GT(valueOf(engine, lit(20), lit(200), "hdr_flip"), 0.08);
        // Black has nothing to expose for.
        const Image black = flat({64, 64}, {{0, 0, 0, 1}}, Depth::F32);
        QCOMPARE_GT(valueOf(engine, black, lit(1), "hdr_flip"), 0.9);
    }

    void identicalImagesScorePerfectly() {
        FETCH_ENGINE();
        const Image image = hostile({181, 190}, {}, 3);
        for (const char* key : keys) {
            const double value = valueOf(engine, image, image, key);
            QVERIFY2(value == metricNamed(key).whenIdentical ||
                         std::abs(value - metricNamed(key).whenIdentical) < 1e-5,
                     key);
        }
    }

    void ssimulacraMapsWherePointsAreLost() {
        FETCH_ENGINE();
        const auto kind =
            MapKind(std::ranges::find(mapCatalog(), "ssimulacra2", &MapInfo::name) - mapCatalog().begin());
        const auto mapOf = [&](const Engine& on, const Image& a, const Image& b) {
            return on.download(Measurer(on, on.upload(a), on.upload(b)).map(kind));
        };
        const Image a = photoLike({901, 413}, {.hasAlpha = false});
        const Image soft = blurred(a);
        Image partly = a.clone();
        partly.paste(soft.part({600, 200, 200, 150}), {600, 200});
        const Image map = mapOf(engine, a, partly);
        const Image expected = mapOf(Engine::cpu(), a, partly);
        double inside = 0;
        double wrong = 0;
        for (int i = 0; i < 100 * 100; ++i) {
            const int x = 650 + i % 100;
            const int y = 225 + i / 100;
            inside += map.number(x, y, 0) / 1e4;
            wrong += std::abs(map.number(x, y, 0) - expected.number(x, y, 0)) / 1e4;
        }
        // Within the patch it tells what the whole would lose, were all of it blurred.
        QCOMPARE_LT(std::abs(inside / (1 - valueOf(engine, a, soft, "ssimulacra2") / 100) - 1), 0.35);
        QCOMPARE_LT(wrong, 0.01);
        QCOMPARE(map.number(100, 50, 0), 0.0);
    }

    void regionsTilesAndBackEndsAgree() {
        FETCH_ENGINE();
        const Image a = photoLike({901, 213}, {.depth = Depth::F32});
        const Image b = blurred(a);
        const Rect region{13, 7, 777, 199};
        for (const char* key : keys) {
            const double expected =
                valueOf(Engine::cpu(), a.part(region).clone(), b.part(region).clone(), key);
            for (const Engine& each : {engine, detail::withTiles(engine, {560, 560})})
                QVERIFY2(std::abs(valueOf(each, a, b, key, {.region = region}) - expected) <
                             (key == std::string("ssimulacra2") ? 0.25 : 1e-4),
                         key);
        }
    }
};

QTEST_APPLESS_MAIN(PerceptualTest)
#include "perceptual_test.moc"
